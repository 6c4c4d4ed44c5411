"""The manual shows the bundled pages in a window of its own."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QComboBox, QDialog, QTextBrowser, QWidget

from dicelab.core.resources import resource
from dicelab.gui.tabs import TABS
from dicelab.gui.widgets.basics import STRETCH, WIDE, button, column, described, row
from dicelab.gui.workbench import Workbench

_PAGES = ("how-to", "lessons", *(page for tab in TABS for page in tab.manual_pages), "reference", "changelog")
_PICTURE_WIDTH = 720


def _title(page: str) -> str:
    return resource(f"{page}.md", "docs").read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        # By its name alone, since on Windows the path of a URL is not that of a file.
        image = QImage(str(resource(f"images/{QUrl(name).fileName()}", "docs")))
        width = round(min(_PICTURE_WIDTH, image.width()) * self.devicePixelRatio())
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(self.devicePixelRatio())
        return image


class Manual(QDialog):
    def __init__(self, window: QWidget, workbench: Workbench) -> None:
        super().__init__(window)
        self.setWindowTitle("dicelab manual")
        self._workbench = workbench
        self._browser = described(_Browser(openLinks=False), "Manual", "")
        self._browser.setObjectName("card")
        self._browser.document().setDocumentMargin(2 * WIDE)
        self._browser.anchorClicked.connect(self._follow)
        self._browser.sourceChanged.connect(self._tidy)
        self._contents = described(
            QComboBox(maxVisibleItems=len(_PAGES)), "Contents", "The pages of the manual"
        )
        for page in _PAGES:
            self._contents.addItem(_title(page), page)
        self._contents.activated.connect(lambda: self.open_page(self._contents.currentData()))
        back = button("Back", "To the page before", self._browser.backward)
        self._browser.backwardAvailable.connect(back.setEnabled)
        self.setLayout(column(row(back, self._contents, STRETCH), (self._browser, 1), margin=WIDE))
        back.setAutoDefault(False)
        self.resize(_PICTURE_WIDTH + 8 * WIDE, 660)
        workbench.closing.connect(self.close)
        workbench.look_changed.connect(self._browser.reload)

    def open_page(self, page: str) -> None:
        self._follow(QUrl.fromLocalFile(resource(f"{page}.md", "docs")))
        self.show()
        self.activateWindow()
        self._browser.setFocus()

    def _follow(self, link: QUrl) -> None:
        if link.scheme().startswith("http"):
            QDesktopServices.openUrl(link)
            return
        target = self._browser.source().resolved(link)
        self._browser.setSource(QUrl.fromLocalFile(target.toLocalFile()))
        # Qt gives the headings of Markdown no anchors.
        block = self._browser.document().begin()
        while block.isValid() and target.hasFragment():
            if (
                block.blockFormat().headingLevel() > 1
                and block.text().lower().replace(" ", "-") == target.fragment()
            ):
                top = self._browser.document().documentLayout().blockBoundingRect(block).top()
                self._browser.verticalScrollBar().setValue(round(top))
            block = block.next()

    def _tidy(self, source: QUrl) -> None:
        self._contents.setCurrentIndex(self._contents.findData(source.fileName().removesuffix(".md")))
        document = self._browser.document()
        for table in (frame for frame in document.rootFrame().childFrames() if isinstance(frame, QTextTable)):
            look = table.format()
            look.setCellPadding(5)
            look.setBottomMargin(WIDE)
            look.setBorderBrush(QColor(self._workbench.palette.line))
            table.setFormat(look)
        block = document.begin()
        while block.isValid():
            if block.blockFormat().headingLevel() > 1:
                spacing = block.blockFormat()
                spacing.setTopMargin(1.5 * WIDE)
                QTextCursor(block).setBlockFormat(spacing)
            block = block.next()
