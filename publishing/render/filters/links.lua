-- Quarto is given each chapter as a notebook: see render/executed.py.

function Link(link)
  if quarto.doc.input_file:match("%.ipynb$") and not link.target:match("://") then
    link.target = link.target:gsub("%.qmd", ".ipynb")
    return link
  end
end
