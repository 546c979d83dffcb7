import datetime
from pathlib import Path

import pytest

import mxplan

pytestmark = pytest.mark.filterwarnings("ignore::mxplan.PlannerWarning")

# On the equator, a hundredth of a degree north is 1105.7 m.
START, MAST = (1, 0), (1, 0.01)
RING = [(0.9995, 0.004), (1.0005, 0.004), (1.0005, 0.005), (0.9995, 0.005), (0.9995, 0.004)]


class Field:
    @property
    def __geo_interface__(self):
        return {"type": "Polygon", "coordinates": [RING]}


def test_routes_flights_and_files(tmp_path):
    output = tmp_path / "trip.geojson"
    result = mxplan.mission(
        start=START, visit=[MAST], return_=True, speed="36km/h", altitude=0, range=4000, output=output
    )
    (route,) = result.routes
    assert [(w.kind, w.x, w.y) for w in route.waypoints] == [("start", *START), ("visit", *MAST), ("return", *START)]
    assert (route.distance, route.time) == pytest.approx((2211.5, 221.15), rel=1e-4)
    assert route.flights[0].charge_left == pytest.approx(1 - 2211.5 / 4000, rel=1e-3)
    assert result.files == (output,)
    assert output.exists()
    assert result.plot()._repr_svg_().count("<svg") >= 1
    assert str(result).startswith("vehicle 1: 2211 m")


def test_a_list_repeats_a_flag():
    with mxplan.iter_mission(start=[START, (1, 0.011)], visit=[MAST, (1, 0.001)], first=False) as run:
        costs = [progress.cost for progress in run]
    assert costs[-1] == pytest.approx(110.6, abs=0.1)
    assert [route.distance for route in run.result().routes] == pytest.approx([110.6, 110.6], abs=0.1)


def test_surveys_shapes_given_as_data():
    result = mxplan.mission(
        start=START,
        cover=Field(),
        fov=(74, 53),
        overlap=(0.7, 0.6),
        speed=10,
        wind=(2, 270),
        endurance=datetime.timedelta(minutes=20),
        depart=datetime.time(8, 30),
        first=True,
    )
    assert result.coverage.area == pytest.approx(111.32 * 110.57, rel=1e-3)
    assert result.coverage.share > 0.99
    assert result.routes[0].flights[0].photographs > 0


def test_no_mission_has_reasons():
    result = mxplan.mission(start=START, visit=(1, 0.0045), avoid=Field().__geo_interface__)
    assert not result
    assert result.status == "unsolvable"
    assert "avoid-1" in result.reasons[0]
    with pytest.raises(mxplan.Error, match="no routes"):
        result.plot()


def test_checks_a_mission(example):
    example("mission")
    verdict = mxplan.check_mission("by-hand.waypoints", avoid="bay.geojson", clearance=50)
    assert not verdict
    assert (verdict.legs, verdict.broken_legs, verdict.heights_tested) == (5, 2, False)
    assert "Bird reserve" in verdict.breaches[1]


def test_a_faulty_map_has_its_position(tmp_path):
    sites = Path(tmp_path, "sites.csv")
    sites.write_text("name,lon,lat\nA,1,0.01\nB,1,north\n")
    with pytest.raises(mxplan.InputError) as caught:
        mxplan.mission(start=START, visit=sites)
    assert (caught.value.file, caught.value.line) == (str(sites), 3)
