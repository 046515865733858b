$if(convert-only)$
#show: _ => none // convert only
$endif$
#show: book.with(
  title: [$title$],
  subtitle: [$subtitle$],
  author: "$for(by-author)$$it.name.literal$$sep$, $endfor$".replace("'", "’"),
  edition: [$edition-line$],
  lang: "$lang$",
)
