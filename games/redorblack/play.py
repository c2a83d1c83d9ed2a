"""One call to Red Or Black: the title and the player's name, and then a seat at the table."""

from games.kit.door import Company, Door
from games.redorblack import controls, pages
from games.redorblack.office import Office
from games.redorblack.store import Entrant, open_store
from games.redorblack.tournament import House
from hal import Machine

_STANDARD_HOUSE = House()


def main(pc: Machine, house: House = _STANDARD_HOUSE) -> None:
    with Door(pc) as door, open_store(door.call.data) as store:
        office = Office(pc, store, house)
        entrant = _sign_in(door, office)
        from games.redorblack.seat import Seat  # The title need not wait for the table.

        with Company(pc, "ROB", entrant.visit().name) as company:
            Seat(door, office, entrant, company).run()


def _sign_in(door: Door, office: Office) -> Entrant:
    scores, art = office.publish(), office.art("ROBOPEN")

    def draw() -> None:
        pages.show_title(door, art, scores)

    draw()
    office.check_clock()
    with controls.repainting(door, draw):
        user = door.call.user or pages.ask_name(door)
        entrant = Entrant(office.store, office.house, office.today, user, door.call.alias)
        entrant.visit()
        office.publish()  # A new stake or a new alias changes the standings.
        if door.call.user:
            pages.pause(door)
    return entrant
