"""Any figure as a self-contained SVG image."""

from byhand.figures import bars, graph, heat_map, network, plot
from byhand.figures.drawing import INK, TEXT_SIZE
from byhand.figures.kinds import Bars, Figure, Graph, HeatMap, Network, Plot
from byhand.figures.lettering import escape

MAX_WIDTH, MAX_HEIGHT = 400, 560

# Typst embeds the first. The others are as narrow, so one estimate of widths serves them all.
_FONTS = "'Libertinus Serif','Times New Roman',Times,'Liberation Serif',serif"
# A browser that has none of them shrinks its own, larger serif to this.
_X_HEIGHT = 0.45


def svg(figure: Figure) -> str:
    """The figure, sized in points and shrunk if it would not fit a page. It holds no id and no style sheet,
    so any number can stand inline in one web page."""
    match figure:
        case Plot():
            drawing = plot.draw(figure)
        case HeatMap():
            drawing = heat_map.draw(figure)
        case Graph():
            drawing = graph.draw(figure)
        case Network():
            drawing = network.draw(figure)
        case Bars():
            drawing = bars.draw(figure)
    width, height = round(drawing.width), round(drawing.height)
    scale = min(1, MAX_WIDTH / width, MAX_HEIGHT / height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width * scale:.4g}pt" '
        f'height="{height * scale:.4g}pt" viewBox="0 0 {width} {height}" font-family="{_FONTS}" '
        f'font-size="{TEXT_SIZE}" style="font-size-adjust:{_X_HEIGHT}" fill="{INK}" text-anchor="middle" '
        'stroke-linejoin="round">'
        f"<title>{escape(figure.alt)}</title><desc>{escape(figure.caption)}</desc>"
        f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(drawing.elements)}</svg>'
    )
