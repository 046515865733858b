-- Give citeproc the whole bibliography, in the edition's language.
--
-- It tells "2026a" from "2026b" among the works that it is given. Given only
-- those of one page, it would letter them differently on the next.

-- Descriptions, as patterns. Titles and proper names stay as they are.
local FRENCH = {
  ["^The (%S+) authors$"] = "Auteurs de %1",
  ["^(%S+) contributors$"] = "Contributeurs de %1",
  ["^(%S+) research group$"] = "Groupe de recherche %1",
  ["^(%S+) Development Team$"] = "Équipe de développement de %1",
  ["^(%S+) documentation$"] = "Documentation de %1",
  ["^(%S+) tutorials$"] = "Tutoriels de %1",
  ["^(%S+) design note$"] = "Note de conception de %1",
  ["^(%S+) User’s Guide(.*)$"] = "Guide d’utilisation de %1%2",
}

local function french(field)
  local text = pandoc.utils.stringify(field)
  for pattern, words in pairs(FRENCH) do
    if text:match(pattern) then return (text:gsub(pattern, words)) end
  end
  return field
end

local function translate(work)
  work.publisher = work.publisher and french(work.publisher)
  for _, author in ipairs(work.author or {}) do
    author.literal = author.literal and french(author.literal)
  end
end

-- Quarto overwrites a page's first #refs with a list of its own, always in
-- English. Give it an empty one to overwrite, which site/unused.py removes.
local has_list = false
local function shield(div)
  if div.identifier ~= "refs" then return end
  has_list = true
  if FORMAT:match("html") then
    return { pandoc.RawBlock("html", '<div id="refs"></div>'), div }
  end
end

function Pandoc(doc)
  doc = doc:walk({ Div = shield })
  if not has_list and #pandoc.utils.references(doc) == 0 then return end
  doc.meta.nocite = pandoc.Inlines(pandoc.Cite("@*", { pandoc.Citation("*", "NormalCitation") }))
  if pandoc.utils.stringify(doc.meta.lang):match("^fr") then
    local works = pandoc.utils.references(doc)
    for _, work in ipairs(works) do translate(work) end
    doc.meta.references = works
  end
  return doc
end
