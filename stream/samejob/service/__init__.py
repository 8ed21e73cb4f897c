"""The detector as a service: Kafka carries the postings, Redis keeps the windows."""
