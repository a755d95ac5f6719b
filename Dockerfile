FROM python:3.12-slim

RUN useradd --create-home --uid 1000 folkgraph \
    && install --directory --owner folkgraph /data /home/folkgraph/.cache

COPY pyproject.toml README.md LICENSE /source/
COPY folkgraph /source/folkgraph
RUN pip install --no-cache-dir "/source[redis]" && rm -r /source

USER folkgraph
WORKDIR /home/folkgraph
ENTRYPOINT ["folkgraph"]
CMD ["serve", "--host", "0.0.0.0"]
