"""One call to Red Or Black: the title and the player's name, and then a seat at the table."""

from games.kit.door import Door
from games.kit.storage import Store, StoreError
from games.redorblack import controls, pages
from games.redorblack.office import Office
from games.redorblack.store import Entrant, open_store
from games.redorblack.tournament import House
from hal import Machine

_STANDARD_HOUSE = House()


def main(pc: Machine, house: House = _STANDARD_HOUSE) -> None:
    with Door(pc) as door:
        office = Office(pc, door)
        try:
            with open_store(door.call.data) as store:
                account = _sign_in(door, office, store, house)
                from games.redorblack.seat import Seat  # The title need not wait for the table.

                Seat(door, office, store, house, account).run()
        except StoreError as error:
            office.close_table(str(error), error.cause)
            raise
        except Exception as error:
            import traceback  # slow to load, and seldom needed

            office.close_table("".join(traceback.format_exception(error)), "something went wrong")
            raise


def _sign_in(door: Door, office: Office, store: Store, house: House) -> Entrant:
    scores, art = office.publish(store), office.art("ROBOPEN")

    def draw() -> None:
        pages.show_title(door, art, scores)

    draw()
    office.open_books(store)
    with controls.repainting(door, draw):
        user = door.call.user or pages.ask_name(door)
        account = Entrant(store, house, office.today, user, door.call.alias)
        account.visit()
        office.publish(store)  # A new stake or a new alias changes the standings.
        if door.call.user:
            pages.pause(door)
    return account
