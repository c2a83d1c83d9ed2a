import io

from PIL import Image

from hal import Machine

YELLOW, BLACK = (255, 255, 85), (0, 0, 0)


def frame_with_a_yellow_dot():
    pc = Machine()
    pc.interrupt(0x10, ax=0x0010)
    pc.interrupt(0x10, ax=0x0C0E, cx=600, dx=300)
    return pc.frame()


def test_a_frame_is_saved_as_a_png_whatever_the_name(tmp_path):
    frame_with_a_yellow_dot().save(tmp_path / "SHOT")

    with Image.open(tmp_path / "SHOT") as image:
        assert (image.format, image.size) == ("PNG", (640, 350))
        assert (image.getpixel((600, 300)), image.getpixel((601, 300))) == (YELLOW, BLACK)


def test_a_notebook_gets_the_picture_and_a_prompt_gets_its_size():
    frame = frame_with_a_yellow_dot()

    assert Image.open(io.BytesIO(frame._repr_png_())).getpixel((600, 300)) == YELLOW
    assert repr(frame) == "<Frame 640x350>"
