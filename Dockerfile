# See docs/container.md for how to run it.
FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

FROM node:20-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation fonts-noto-cjk tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data /workspace
COPY --from=build /source/dist /app/dist
COPY --from=build /source/node_modules/playwright-core /app/node_modules/playwright-core
COPY --from=build /source/container/health.mjs /app/health.mjs

USER node
WORKDIR /workspace
VOLUME /data
ENV HOME=/tmp TILLER_DATA_DIR=/data TILLER_HOST=0.0.0.0 TILLER_PORT=3210 TILLER_LOG_FORMAT=json
EXPOSE 3210
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["node", "/app/health.mjs"]
ENTRYPOINT ["tini", "-s", "--", "node", "/app/dist/cli.js"]
CMD ["serve"]
