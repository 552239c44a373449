"""The steps from an empty file to the current format. Once released, a step never changes."""

from sqlite_utils import Migrations

from musrec_desktop.library.migrations import format_1, format_2, format_3

migrations = Migrations("musrec")
# A library records its steps by their function names.
migrations()(format_1.create_tables)
migrations()(format_2.separate_files_from_tracks)
migrations()(format_3.link_stand_ins)
