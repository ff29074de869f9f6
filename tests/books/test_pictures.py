"""Pictures as cameras, scanners and drawing programs save them."""

import io

import pytest
from PIL import Image
from resvg_py import svg_to_bytes

from esbi.books.picture_names import named_pictures
from esbi.books.pictures import PictureStore, picture_bytes

SVG = '<svg xmlns="http://www.w3.org/2000/svg" {}>{}</svg>'
SIZE = 'width="40" height="20"'
RED = f'<rect {SIZE} fill="red"/>'


def saved(image, form, **options):
    image.save(data := io.BytesIO(), form, **options)
    return data.getvalue()


def halves(mode="L", left=64, right=255):
    image = Image.new(mode, (40, 20), right)
    image.paste(Image.new(mode, (20, 20), left))
    return image


@pytest.fixture
def kept(tmp_path):
    def kept(data):
        name, *size = PictureStore(tmp_path).picture(data if type(data) is bytes else data.encode())
        if name.endswith(".svg"):
            image = Image.open(io.BytesIO(bytes(svg_to_bytes(svg_path=str(tmp_path / name)))))
        else:
            image = name and Image.open(io.BytesIO((tmp_path / name).read_bytes()))
        return image, tuple(size)

    return kept


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_photograph_is_turned_upright_once(kept, form):
    (exif := Image.Exif())[0x112] = 6
    image, size = kept(saved(halves().rotate(90, expand=True), form, exif=exif))
    assert image.size == size == (40, 20) and image.getexif().get(0x112, 1) == 1
    assert image.convert("L").getpixel((5, 10)) == pytest.approx(64, abs=5)


@pytest.mark.parametrize(("mode", "white"), [("I;16", 65535), ("I;16", 4095), ("F", 1.0)])
def test_deep_greys_keep_their_shades(kept, mode, white):
    image, _ = kept(saved(halves(mode, type(white)(white / 4), white), "TIFF"))
    assert image.convert("L").getpixel((5, 10)) == pytest.approx(64, abs=2)


@pytest.mark.parametrize("form", ["PNG", "GIF", "WEBP"])
def test_an_animation_stands_still(kept, form):
    image, _ = kept(saved(halves(), form, save_all=True, append_images=[halves(left=0)]))
    assert image.n_frames == 1


@pytest.mark.parametrize("form", ["JPEG", "PNG", "GIF", "TIFF"])
def test_a_picture_that_is_cut_off_leaves_a_gap(kept, form):
    whole = saved(Image.radial_gradient("L"), form)
    assert kept(whole + b"\0")[0] and not kept(whole[: len(whole) // 2])[0]


@pytest.mark.parametrize(
    "markup",
    [
        SVG.format("", RED),
        SVG.format('width="100%" height="100%"', RED),
        SVG.format('width="40" viewBox="0 0 4 2"', RED),
        SVG.format('viewBox="0,0,4e1,2e1"', RED),
        f"<!--{'licence ' * 400}--><svg {SIZE}>{RED}</svg>",
        SVG.format(SIZE, f"<style>@import url(f.css?a;b);*{{fill:red}}</style><rect {SIZE}/>"),
        '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY s "fill:red">]>'
        f'<svg xmlns="&ns;" {SIZE}><rect {SIZE} style="&s;"/></svg>',
    ],
)
def test_a_drawing_has_its_size_and_its_colours(kept, markup):
    image, size = kept(markup)
    assert size == pytest.approx((40, 20), abs=2) and image.getpixel((1, 1)) == (255, 0, 0, 255)


def test_a_drawing_keeps_its_labels_and_takes_in_no_other_file(kept, tmp_path):
    kept(SVG.format(SIZE, '<foreignObject><p onclick="go()">Start</p></foreignObject>'))
    (file,) = tmp_path.iterdir()
    assert ">Start</text>" in file.read_text() and "go()" not in file.read_text()
    assert not kept(SVG.format(SIZE, '<image href="photo.png"/>'))[0]
    entity = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{file.as_uri()}">]>'
    assert not kept(entity + SVG.format(SIZE, "<text>&e;</text>"))[0]


def test_a_drawing_past_the_limits_leaves_a_gap(kept):
    for size in ('width="1e9" height="1e9"', 'width="2e7" height="4000"'):
        assert not kept(SVG.format("", f"<rect {size}/>"))[0]
    assert not kept(SVG.format(SIZE, "<g/>" * 200_000))[0]


@pytest.mark.parametrize(
    ("page", "name"),
    [
        ('<img alt="" src="Tom\'s &amp; I.png">', "Tom's & I.png"),
        ("<img src='a.png.b.JPG'>", "a.png.b.JPG"),
        ('<img src="photo?v=2">', "photo"),
        ("![A figure](plot.pdf)", "plot.pdf"),
        ("![](Images/caf%C3%A9.png)", "images/cafe\u0301.PNG"),
        ('<img src="images\\a.png">', "images/a.png"),
    ],
)
def test_a_file_is_found_as_its_authors_computer_found_it(tmp_path, page, name):
    (tmp_path / "images").mkdir()
    (tmp_path / name).write_bytes(b"picture")
    (found,) = named_pictures(tmp_path / "page.html", page.encode(), tmp_path)
    assert picture_bytes(found, tmp_path) == b"picture"
    assert picture_bytes(tmp_path / "images" / ".." / name, tmp_path / "elsewhere") == b""
