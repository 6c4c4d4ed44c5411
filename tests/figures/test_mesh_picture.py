"""The picture of a mesh hides what a ray from the eye would not reach."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from dicelab.figures.die.mesh_picture import MeshModel, MeshPart, MeshPicture
from dicelab.figures.export import to_image
from dicelab.figures.page import Page
from dicelab.figures.palette import LIGHT
from dicelab.shapes.geometry import turn

pytestmark = pytest.mark.usefixtures("qapp")

BOX = QRectF(10, 20, 200, 160)
RED, BLUE = "#ff0000", "#0000ff"


def part(mesh, colour, **more):
    return MeshPart(mesh.vertices, mesh.faces, colour, **more)


def painted(picture):
    image = QImage(220, 200, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        picture.paint(painter, BOX, LIGHT)
    return image


def hue_at(image, point):
    colour = image.pixelColor(point.toPoint())
    return {1: RED, 0: None, -1: BLUE}[np.sign(colour.red() - colour.blue())]


def first_hit(corners, x, y):
    """Return the nearest triangle over a point, by solving for the point's place in each."""
    sides = (corners[:, 1:] - corners[:, :1]).transpose(0, 2, 1)
    shares = np.linalg.solve(sides[:, :2], ((x, y) - corners[:, 0, :2])[..., None])[..., 0]
    depths = corners[:, 0, 2] + (sides[:, 2] * shares).sum(axis=1)
    is_hit = (shares >= 0).all(axis=1) & (shares.sum(axis=1) <= 1)
    return int(np.where(is_hit, depths, -np.inf).argmax()) if is_hit.any() else None


@pytest.mark.parametrize("seed", range(4))
def test_a_ring_and_a_bar_through_it_hide_each_other_as_rays_say(seed):
    random = np.random.default_rng(seed)
    ring, bar = trimesh.creation.torus(3, 1, 12, 8), trimesh.creation.box((9, 1, 1.5))
    model = MeshModel([part(ring, RED), part(bar, BLUE)])
    picture = MeshPicture(model, rotation=turn(random.normal(size=3)), zoom=1 + seed / 2, detail=1)
    corners = np.concatenate([ring.triangles, bar.triangles])
    seen = np.dstack([picture.project(BOX, corners), corners @ picture.rotation[2]])
    image, hits = painted(picture), set()
    for x, y in random.integers((10, 20), (210, 180), (150, 2)).tolist():
        hit = first_hit(seen, x + 0.5, y + 0.5)
        assert picture.triangle_at(BOX, QPointF(x + 0.5, y + 0.5)) == hit
        hue = None if hit is None else RED if hit < len(ring.faces) else BLUE
        assert hue_at(image, QPointF(x, y)) == hue
        hits.add(hue)
    assert {RED, BLUE} <= hits


def test_chosen_triangles_take_a_colour_and_an_inner_part_can_show_through():
    box, ball = part(trimesh.creation.box((4, 4, 4)), BLUE), part(trimesh.creation.icosphere(), RED)
    picture, middle = MeshPicture(MeshModel([box, ball])), BOX.center() + QPointF(3, 7)
    assert hue_at(painted(picture), middle) == BLUE
    tinted = replace(picture, tints={RED: np.array([picture.triangle_at(BOX, middle)])})
    assert hue_at(painted(tinted), middle) == RED
    assert hue_at(painted(MeshPicture(MeshModel([box, ball._replace(shows_through=True)]))), middle) == RED


@pytest.mark.parametrize("mono", [False, True])
def test_it_is_exported_in_colour_or_in_grey(mono):
    picture = MeshPicture(MeshModel([part(trimesh.creation.icosphere(), RED)]))
    image = to_image(picture, Page(400, 400, mono=mono))
    middle = image.pixelColor(200, 200)
    assert middle.green() < 200
    assert (middle.red() == middle.green()) == mono
    assert image.pixelColor(55, 55) == QColor("white")
