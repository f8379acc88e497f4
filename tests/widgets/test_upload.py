from playwright.sync_api import expect

from lab_server import running_lab, start_all

CELL = """
from rcwidgets import explorers, read_series
from rcwidgets.widgets import Upload
Upload(lambda path: explorers.own_data(read_series(path)))"""


def test_an_uploaded_file_is_kept_and_drawn_with_its_names_as_text(page, tmp_path):
    def upload(content):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files({"name": "my.csv", "mimeType": "text/csv", "buffer": content})

    name = "<img src=x onerror=alert(1)>"
    good = f"time,{name}\n" + "".join(f"{t},{t % 5}\n" for t in range(90))
    with running_lab(tmp_path) as notebook_url:
        start_all(page, notebook_url(CELL))
        upload(b"date,x\n01/02/2001,1\n01/03/2001,2\n01/04/2001,4\n")
        expect(page.get_by_role("alert").filter(has_text="dayfirst")).to_be_visible(timeout=60_000)
        upload(good.encode())
        expect(page.locator(".rcw-summary")).to_contain_text(name, timeout=90_000)
    assert page.locator(".rcw img").count() == 0
    assert (tmp_path / "uploads/my-2.csv").read_text() == good
    assert (tmp_path / "uploads/my.csv").read_text().startswith("date")
