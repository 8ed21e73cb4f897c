"""Invented jobs and résumés."""

import io

import docx
from fpdf import FPDF


def job(id, title, description, location="Berlin", **more):
    fields = {"title": title, "description": description, "location": location}
    return {"source": "board", "id": id, "company": f"{id.title()} Works", **fields, **more}


JOBS = [
    job("java", "Backend Engineer", "Build services in Java and Spring Boot, on Kafka and MySQL."),
    job("php", "Backend Engineer", "Build our shop in PHP and Laravel, on Redis and MySQL."),
    job("science", "Data Scientist", "Train machine learning models in Python. Statistics, SQL."),
    job("ward", "Registered Nurse", "Patient care on a surgical ward: wound care and triage."),
    job("books", "Accountant", "Own accounts payable, payroll and the month-end close in Excel."),
    job("wiring", "Electrician", "Install wiring and switchgear, and find faults on site."),
    job("kitchen", "Chef", "Run the kitchen: menu planning, food safety and cooking."),
    job("wine", "Sommelier", "Keep our cellar and advise the guests."),
]

RESUMES = {
    "java": "Software Developer\nSix years of Java, Spring Boot and MySQL for a bank.",
    "php": "Software Developer\nSix years of PHP, Laravel and MySQL for a bank.",
    "science": "I build forecasting and deep learning models with Python, pandas and SQL.",
    "ward": "Staff Nurse\nMedication administration and wound care for patients in intensive care.",
    "books": "Bookkeeper\nGeneral ledger, payroll, reconciliations and tax returns.",
    "wiring": "Electrician\nWiring of houses and plants, inspections and repairs.",
    "kitchen": "Sous Chef\nCooking for 200 guests, food safety and ordering.",
    "wine": "Sommelier\nTen years of tastings in grand hotels.",
}


def pdf(text="", picture=None, **encryption):
    document = FPDF()
    if encryption:
        document.set_encryption(**encryption)
    document.add_page()
    document.set_font("Helvetica")
    document.multi_cell(0, text=text)
    if picture:
        document.image(picture)
    return bytes(document.output())


def word(text="", table=(), picture=None):
    document = docx.Document()
    for line in text.splitlines():
        document.add_paragraph(line)
    for row in table:
        for cell, content in zip(document.add_table(1, len(row)).rows[0].cells, row, strict=True):
            cell.text = content
    if picture:
        document.add_picture(picture)
    document.save(file := io.BytesIO())
    return file.getvalue()
