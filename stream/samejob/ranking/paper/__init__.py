"""Vanetik and Kogan (2023): vector matching of résumés and vacancies, and their two baselines."""
