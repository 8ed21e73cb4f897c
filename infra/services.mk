# Included by the Makefile, which has `install`.
.PHONY: services services-stop demo faults schemas

services: ## Start Kafka and Redis on loopback, with their data in .services/
	python3 infra/services.py start

services-stop: ## Stop them; the data stays
	python3 infra/services.py stop

demo: install ## Run a sample through a broker, a Redis and a worker, then clean up
	.venv/bin/python -m infra.demo

faults: install ## The long fault suite; POSTINGS=FILE... uses your postings, SEED=N other moments
	.venv/bin/python -m tests.service.faults --seed $(or $(SEED),1) $(POSTINGS)

schemas: install ## Write schemas/ from the message types
	.venv/bin/python -m samejob.service.schemas schemas
