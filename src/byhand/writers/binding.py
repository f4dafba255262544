"""Joins PDFs without setting them again, and keeps their tags."""

from io import BytesIO

import pikepdf
from pikepdf import Array, Dictionary, Name, Object


class Binder:
    """Collects tagged PDFs into one. With `whole_leaves`, each has an even number of pages."""

    def __init__(self, title: str, *, whole_leaves: bool) -> None:
        self._whole_leaves = whole_leaves
        self._pdf = pdf = pikepdf.new()
        self._parts: list[Object] = []
        self._parents: list[int | Object] = []
        self._next_key = 0
        self._tags = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot, RoleMap=Dictionary()))
        pdf.Root.StructTreeRoot, pdf.Root.MarkInfo = self._tags, Dictionary(Marked=True)
        pdf.Root.ViewerPreferences = Dictionary(DisplayDocTitle=True)
        pdf.docinfo.Title = title

    def add(self, content: bytes) -> None:
        """Append a PDF."""
        pdf, offset = self._pdf, self._next_key
        with pikepdf.open(BytesIO(content)) as source:
            pdf.Root.Lang = str(source.Root.Lang)
            for page in source.pages:
                if Name.StructParents in page.obj:
                    page.obj.StructParents = int(page.obj.StructParents) + offset
                pdf.pages.append(page)
            if self._whole_leaves and len(source.pages) % 2:
                size = pdf.pages[-1].mediabox
                pdf.add_blank_page().obj.MediaBox = size
            tags = pdf.copy_foreign(source.Root.StructTreeRoot)
        for part in tags.K:
            part.P = self._tags
            self._parts.append(part)
        parents = list(tags.ParentTree.Nums)
        for key, elements in zip(parents[::2], parents[1::2], strict=True):
            self._parents += (int(key) + offset, elements)
            self._next_key = int(key) + offset + 1
        for role, standard in tags.get(Name.RoleMap, {}).items():
            self._tags.RoleMap[role] = standard

    def bound(self) -> bytes:
        """The whole file."""
        self._tags.K, self._tags.ParentTree = Array(self._parts), Dictionary(Nums=Array(self._parents))
        self._tags.ParentTreeNextKey = self._next_key
        output = BytesIO()
        self._pdf.save(output, min_version="1.7", deterministic_id=True)
        return output.getvalue()
