project:
  output-dir: _site/en
lang: en
book:
  title: Custom Derivatives in PyTorch and JAX
  subtitle: A Tutorial on Automatic Differentiation
  author:
    name: {literal: The adbook contributors}
  output-file: adbook-en
language:
  section-title-appendices: Handbook
  toc-title-website: On this page
  toc-title-document: Contents
