name: Book

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

concurrency:
  group: book-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  code:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - run: bash .ci/run code

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
      pages: read  # to learn the site's address
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - id: pages
        if: github.ref == 'refs/heads/main' || github.ref_type == 'tag'
        uses: actions/configure-pages@v6
      - name: Check that a tag names the edition
        if: github.ref_type == 'tag'
        run: grep -Fx "EDITION = \"${GITHUB_REF_NAME#v}\"" code/adbook/version.py
      - run: bash .ci/run book
        env:
          ADBOOK_SITE_URL: ${{ steps.pages.outputs.base_url }}
          ADBOOK_REPO_URL: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site
      - uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: _site/*/notebooks/*.ipynb

  # Colab opens notebooks from GitHub, not from Pages. This branch holds them
  # alone, and is replaced each time.
  notebooks:
    if: github.ref == 'refs/heads/main'
    needs: deploy
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: notebooks
      - name: Push them to the branch `notebooks`
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          for edition in fr en; do
            mv "$edition"/notebooks/*.ipynb "$edition"
          done
          gh auth setup-git
          git init --initial-branch=notebooks
          git add .
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "Notebooks of $GITHUB_SHA"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" notebooks

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: [code, build]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # The site serves the latest edition alone. The others stay here.
  release:
    if: github.ref_type == 'tag'
    needs: [code, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: github-pages
      - name: Attach the PDFs, the wheel and the site to a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir site
          tar -xf artifact.tar -C site
          archive="adbook-site-$GITHUB_REF_NAME.zip"
          zip -qr "$archive" site
          changes="$GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md"
          gh release create "$GITHUB_REF_NAME" --verify-tag \
            --notes "Changes and errata: $changes" \
            site/*/adbook-*.{pdf,zip} site/*.whl "$archive"
