# Publishes `convscope export` on GitHub Pages. In the repository's settings, under Pages, choose
# "GitHub Actions" as the source. To publish your own model, add its flags to the export command.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make .venv/.run TORCH=cpu
      - run: .venv/bin/convscope pull mobilenet
        continue-on-error: true
      - id: pages
        uses: actions/configure-pages@v5
      - run: .venv/bin/convscope export site
        env:
          CONVSCOPE_PUBLIC_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
