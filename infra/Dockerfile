# Build from the repository's root: docker build -f infra/Dockerfile .

# The full image has the compiler that better-sqlite3 needs where it has no ready binary.
FROM node:22-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json ./
COPY infra/prepare.mjs infra/
RUN npm ci --include=dev --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --no-audit --no-fund
# COPY keeps a file's mode, and the user `node` could not read a checkout that was made under a strict umask.
RUN chmod -R a+rX package.json db skills && chmod 755 dist/apps/cli/main.js

FROM node:22-bookworm-slim
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/db/migrations db/migrations
COPY --from=build /app/skills skills
COPY --from=build /app/dist dist
# For `docker compose exec`, which does not go through the entry point. `play` keeps its seats in the data folder.
RUN ln -s /app/dist/apps/cli/main.js /usr/local/bin/turnkeeper && install -d -o node -g node -m 700 .turnkeeper
USER node
EXPOSE 8787
ENTRYPOINT ["node", "dist/apps/cli/main.js"]
CMD ["api", "--host", "0.0.0.0", "--port", "8787"]
