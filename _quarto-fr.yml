project:
  output-dir: _site/fr
lang: fr
book:
  title: Dérivées sur mesure avec PyTorch et JAX
  subtitle: Un tutoriel de différentiation automatique
  author:
    name: {literal: Les contributeurs d’adbook}
  output-file: adbook-fr
crossref:
  title-delim: "\u00a0–"
language:
  crossref-apx-prefix: annexe
  crossref-ch-prefix: chapitre
  crossref-def-prefix: définition
  crossref-eq-prefix: équation
  crossref-exr-prefix: exercice
  crossref-fig-prefix: figure
  crossref-prp-prefix: proposition
  crossref-sec-prefix: section
  crossref-tbl-prefix: tableau
  crossref-tbl-title: Tableau
  crossref-thm-prefix: théorème
  environment-proof-title: Démonstration
  section-title-appendices: Manuel
