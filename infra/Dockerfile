# Build from the top of the checkout: docker build -f infra/Dockerfile -t samejob .
FROM python:3.11-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends g++
# hnswlib would otherwise be compiled for the CPU of the machine that builds the image.
ENV HNSWLIB_NO_NATIVE=1
WORKDIR /source
COPY requirements/run.txt ./
RUN python -m venv /opt/samejob && /opt/samejob/bin/pip install --no-cache-dir -r run.txt
COPY pyproject.toml README.md LICENSE ./
COPY stream stream
RUN /opt/samejob/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --create-home samejob
COPY --from=build /opt/samejob /opt/samejob
USER samejob
WORKDIR /home/samejob
# Probes come from outside the container; publishing the port stays the operator's choice.
ENV PATH=/opt/samejob/bin:$PATH \
    NUMBA_CACHE_DIR=/home/samejob/.cache/numba \
    SAMEJOB_METRICS_HOST=0.0.0.0 \
    SAMEJOB_METRICS_PORT=9464
# Compiles the kernels now, so that a new container starts at once.
RUN python -m samejob.warm_up
ENTRYPOINT ["samejob"]
CMD ["worker"]
