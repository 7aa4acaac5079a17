import warnings

import matplotlib.pyplot as plt
import pytest
from matplotlib import font_manager

from clausewise import lab


@pytest.fixture(autouse=True)
def style():
    with plt.rc_context():
        lab.start()
        yield
    plt.close("all")


def test_of_many_classes_those_in_the_commonest_errors_are_shown_and_long_names_leave_room():
    names = [f"a_label_of_thirty_characters_{number:02}" for number in range(77)]
    labels = names * 5
    predicted = [names[3] if label == names[70] else label for label in labels]
    counts = lab.plot_confusion(labels, predicted)
    assert counts.index[[0, 1, -1]].tolist() == [names[70], names[3], "(65 others)"]
    assert counts.iloc[0, 1] == 5 and counts.to_numpy().sum() == len(labels)
    figure = plt.gcf()
    figure.canvas.draw()
    width, height = figure.axes[0].get_window_extent().size / figure.dpi
    assert min(width, height) / len(counts) > 0.35  # inches for a cell


def test_chinese_labels_have_glyphs():
    if "Noto Sans CJK SC" not in font_manager.get_font_names():
        pytest.skip("no Chinese font is installed")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        lab.plot_confusion(["好评", "差评"], ["好评", "好评"])
        plt.gcf().canvas.draw()
