from musrec_desktop.playlists.stored import create_playlist
from musrec_desktop.ui.components.card_grid import CardGrid
from musrec_desktop.ui.routes import Page


def test_a_playlist_whose_first_track_was_deleted_acts_as_the_rest(open_window, library):
    create_playlist(library, "Mine", [1, 2])
    user = open_window(library).settle()
    library.rows("UPDATE files SET presence = 'deleted' WHERE id = 1")
    user.store.refresh()
    user.wait(lambda: not user.store.snapshot.catalogue.get(1))
    actions = {
        "More like this": Page.SIMILAR,
        "Go to artist": Page.ARTIST,
        "Go to album": Page.ALBUM,
    }
    for text, page in actions.items():
        user.go(Page.PLAYLISTS)
        grid = next(grid for grid in user.page.findChildren(CardGrid) if grid.isVisible())
        grid.setCurrentIndex(grid.model().index(0, 0))
        grid.setFocus()
        user.choose(text)
        user.arrive(page)
        assert user.page.view.route.ids == (2,)
