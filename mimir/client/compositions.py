"""Compositions and presets."""

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.compositions.composition import Composition, CompositionChange, FileViews, Owner
from mimir.core.compositions.presets import OnMissing, Preset, Presets, ViewPreset
from mimir.core.text.packing import Packed


class CompositionOperations:
    @operation
    def composition(self, owner: Owner) -> Call[Composition]:
        return Call("composition", Composition, owner=owner)

    @operation
    def composition_text(self, owner: Owner, budget: int | None = None) -> Call[Packed]:
        return Call("compositionText", Packed, owner=owner, budget=budget)

    @operation
    def composition_update(self, owner: Owner, change: CompositionChange) -> Call[Composition]:
        return Call("compositionUpdate", Composition, owner=owner, change=change)

    @operation
    def file_views(self, path: str) -> Call[FileViews]:
        return Call("fileViews", FileViews, path=path)

    @operation
    def presets(self, *, first: int | None = None, after: str | None = None) -> Call[Page[Preset]]:
        return Call("presets", Page[Preset], first=first, after=after)

    @operation
    def preset_save(
        self,
        name: str,
        owner: Owner | None = None,
        *,
        description: str | None = None,
        missing: OnMissing | None = None,
    ) -> Call[Preset]:
        return Call("presetSave", Preset, name=name, owner=owner, description=description, missing=missing)

    @operation
    def preset_load(self, name: str, owner: Owner) -> Call[Composition]:
        return Call("presetLoad", Composition, name=name, owner=owner)

    @operation
    def preset_delete(self, name: str) -> Call[str]:
        return Call("presetDelete", str, name=name)

    @operation
    def view_presets(self, *, first: int | None = None, after: str | None = None) -> Call[Page[ViewPreset]]:
        return Call("viewPresets", Page[ViewPreset], first=first, after=after)

    @operation
    def view_preset_save(self, preset: ViewPreset) -> Call[ViewPreset]:
        return Call("viewPresetSave", ViewPreset, preset=preset)

    @operation
    def view_preset_delete(self, name: str) -> Call[str]:
        return Call("viewPresetDelete", str, name=name)

    @operation
    def preset_export(self) -> Call[str]:
        return Call("presetExport", str)

    @operation
    def preset_import(self, toml: str) -> Call[Presets]:
        return Call("presetImport", Presets, toml=toml)
