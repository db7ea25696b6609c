# Several servers behind nginx. docs/reference/hosting.md describes the variables.
name: convscope

services:
  app:
    build: ..
    restart: unless-stopped
    init: true
    deploy:
      replicas: ${REPLICAS:-2}
    environment:
      CONVSCOPE_API_ORIGINS: ${CONVSCOPE_API_ORIGINS:-}
      CONVSCOPE_FRAME_ORIGINS: ${CONVSCOPE_FRAME_ORIGINS:-}
      CONVSCOPE_PUBLIC_URL: ${CONVSCOPE_PUBLIC_URL:-}
    volumes:
      - home:/home/convscope

  proxy:
    image: nginx:stable-alpine
    restart: unless-stopped
    depends_on:
      app:
        condition: service_healthy
        restart: true
    environment:
      URL_PREFIX: ${URL_PREFIX:-}
    ports:
      - ${ADDRESS:-127.0.0.1:8000}:80
    volumes:
      - ./nginx.conf:/etc/nginx/templates/default.conf.template:ro
    # nginx holds large requests and replies in files, which here never reach a disk.
    tmpfs:
      - /var/cache/nginx

volumes:
  home:
