"""A Sphinx extension that draws mathematics as inline SVG during the build, so that pages fetch nothing."""

import html
from typing import Any

import ziamath
from docutils import nodes
from sphinx.application import Sphinx

SIZE = 100  # the font size in SVG units, which are then given as hundredths of an em


def _svg(latex: str, *, inline: bool) -> str:
    ziamath.config.svg2 = False  # plain paths: symbols would share their ids across the page
    ziamath.config.precision = 1
    drawing = ziamath.Latex(latex, size=SIZE, inline=inline, color="currentColor")
    svg = drawing.svgxml()
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    style = f"width:{width / SIZE:.2f}em;vertical-align:{-(top + height) / SIZE:.2f}em"
    body = drawing.svg().partition(">")[2]
    attributes = f'aria-label="{html.escape(latex)}" viewBox="{svg.attrib["viewBox"]}" style="{style}"'
    return f'<svg role="img" fill="currentColor" {attributes}>{body}'


def _inline(writer: Any, node: nodes.Element) -> None:
    writer.body.append(f'<span class="formula">{_svg(node.astext(), inline=True)}</span>')
    raise nodes.SkipNode


def _block(writer: Any, node: nodes.Element) -> None:
    writer.body.append(f'<div class="formula">{_svg(" ".join(node.astext().split()), inline=False)}</div>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("svg", (_inline, None), (_block, None))
    return {"parallel_read_safe": True, "parallel_write_safe": True}
