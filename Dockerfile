FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --quiet -Dquick -Dmaven.test.skip -Parchive package \
    && mkdir /opt/licet \
    && tar -xf launcher/target/licet-*.tar -C /opt/licet --strip-components 1

# Not the JRE, which lacks modules that the embedded Elasticsearch needs.
FROM eclipse-temurin:17-jdk
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/licet --shell /usr/sbin/nologin licet \
    && install -d -o licet -g licet -m 700 /var/lib/licet \
    && ln -s /opt/licet/bin/licet /usr/local/bin/licet
COPY --from=build /opt/licet /opt/licet
USER 10001:10001
WORKDIR /var/lib/licet
ENV LICET_DATA=/var/lib/licet
ENV LICET_HOST=0.0.0.0
ENV LICET_PORT=8080
ENV MALLOC_ARENA_MAX=2
VOLUME /var/lib/licet
EXPOSE 8080
# Over HTTP or HTTPS, whichever it serves. Only the status is read, so the certificate need not be checked.
HEALTHCHECK --interval=10s --start-period=5m \
    CMD curl -fso /dev/null "http://127.0.0.1:$LICET_PORT/health/ready" \
    || curl -fsko /dev/null "https://127.0.0.1:$LICET_PORT/health/ready"
ENTRYPOINT ["licet"]
CMD ["serve"]
