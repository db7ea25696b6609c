FROM python:3.11-slim AS build
RUN python -m pip install --no-cache-dir uv && python -m venv --without-pip /opt/convscope
WORKDIR /source
COPY constraints.txt .
# torch has a layer of its own, because it is large and rarely changes.
RUN uv pip install --no-cache --compile-bytecode --python /opt/convscope/bin/python \
    --constraint constraints.txt --torch-backend cpu torch
COPY . .
RUN uv pip install --no-cache --compile-bytecode --python /opt/convscope/bin/python \
    --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/convscope /opt/convscope
RUN useradd --create-home --uid 10001 convscope
USER 10001
ENV PATH=/opt/convscope/bin:$PATH CONVSCOPE_HOST=0.0.0.0 CONVSCOPE_PORT=8000
RUN convscope pull mobilenet || echo "The image goes without MobileNetV2."
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s CMD ["python", "-c", \
    "import os, httpx; httpx.get(f'http://127.0.0.1:{os.environ[\"CONVSCOPE_PORT\"]}/healthz', trust_env=False).raise_for_status()"]
CMD ["convscope", "serve"]
