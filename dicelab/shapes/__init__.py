"""The geometry of dice: solids, their symmetries, their numbering and their meshes."""
