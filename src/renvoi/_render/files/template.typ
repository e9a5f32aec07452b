// Draws the blocks of `blocks.py`.

#let data = json(bytes(sys.inputs.document))

#set document(title: data.title, author: "Renvoi")
#set page(paper: "a4", margin: 2.3cm, numbering: "1 / 1")
#set text(font: "Libertinus Serif", size: 11pt, lang: data.lang)
#show footnote.entry: set text(size: 8.5pt, style: "normal", weight: "regular")
#show heading: set block(above: 1.3em, below: 0.8em)

#let draw-run(run) = {
  if run.is_note { return footnote(run.text) }
  let body = if "code" in run.styles { raw(run.text) } else { run.text }
  if "strong" in run.styles { body = strong(body) }
  if "em" in run.styles { body = emph(body) }
  if "s" in run.styles { body = strike(body) }
  if "failed" in run.styles { body = text(fill: rgb("b01e1e"), strong(body)) }
  body
}

#let draw(runs) = {
  [] // No runs make an empty cell.
  for (index, run) in runs.enumerate() {
    if run.is_note and index > 0 and runs.at(index - 1).is_note { super(",") }
    draw-run(run)
  }
}

#let draw-table(rows) = {
  set text(size: if rows.first().len() > 5 { 7.5pt } else { 10pt }, hyphenate: true)
  table(
    columns: (1fr,) * rows.first().len(),
    stroke: 0.5pt + luma(160),
    fill: (_, y) => if y == 0 { luma(238) },
    table.header(..rows.first().map(cell => strong(draw(cell)))),
    ..rows.slice(1).map(row => row.map(draw)).flatten(),
  )
}

#for part in data.blocks {
  let body = draw(part.runs)
  if part.kind == "heading" {
    if part.level == 0 { title(body) } else { heading(level: part.level, body) }
  } else if part.kind == "table" {
    draw-table(part.rows)
  } else if part.kind == "item" {
    block(spacing: 0.75em, list(marker: part.bullet, indent: (part.level - 1) * 1em, body))
  } else if part.kind == "aside" {
    block(text(size: 9.5pt, fill: luma(85), body))
  } else if part.kind == "code" {
    block(fill: luma(245), inset: 6pt, text(font: "DejaVu Sans Mono", size: 8.5pt, body))
  } else {
    pad(left: part.level * 1em, par(body))
  }
}
