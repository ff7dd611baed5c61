FROM node:24-slim AS build
WORKDIR /app
COPY . .
# Builds, and then keeps only the packages that the build did not take in.
RUN node scripts/install.mjs --omit=dev && node scripts/build.mjs \
 && npm ci --omit=dev --workspaces=false --ignore-scripts

FROM node:24-slim
COPY --from=build /app /app
RUN mkdir /data && chown node /data
USER node
VOLUME /data
ENV LIBSQL_URL=file:/data/index.db
EXPOSE 8000
CMD ["node", "/app/dist/node.js"]
