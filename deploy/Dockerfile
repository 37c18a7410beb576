# From the project's root, on Debian 12:
#   deploy/make_debs.sh
#   docker build -f deploy/Dockerfile -t pakud .
#   docker run -d --restart always -p 127.0.0.1:7256:7256 -v paku:/var/lib/paku pakud
FROM debian:12-slim
COPY build/pakud_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends systemd-standalone-sysusers /tmp/pakud_*.deb \
    && rm -r /tmp/*.deb /var/lib/apt/lists/*
USER paku
VOLUME /var/lib/paku
EXPOSE 7256
ENTRYPOINT ["pakud", "--config", "/etc/paku/pakud.ini", "--listen", "0.0.0.0:7256"]
