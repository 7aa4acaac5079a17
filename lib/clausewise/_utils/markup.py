"""Users' words as HTML, coloured by weight. They stay text, whatever they hold."""

from html import escape

_FOR, _AGAINST = "0,114,178", "213,94,0"  # blue and vermilion, distinct under colour blindness


def as_html(text: str) -> str:
    """Escape a text. Each dollar sign gets an element, or JupyterLab would read a formula between two."""
    return escape(text).replace("$", "<span>$</span>")


def paint(word: str, strength: float, attributes: str = "") -> str:
    """Shade a word blue for a strength up to 1, or vermilion for one down to -1."""
    colour = f"rgba({_FOR if strength > 0 else _AGAINST},{0.55 * abs(strength):.2f})"
    style = f"background:{colour};border-radius:3px;padding:1px 2px"
    return f'<span style="{style}"{attributes}>{as_html(word)}</span>'
