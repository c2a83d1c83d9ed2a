"""The tests that cannot run on Windows or under Wine, by name, each under its reason.

A name with `[` in it stands for those cases of the test whose ids begin so.
"""

_SKIPPED = {
    "needs an inherited socket or descriptor, which Wine does not pass on": """
        test_a_door_whose_bbs_passes_only_a_socket_logs_the_cure_and_the_cure_works
        test_a_handle_that_is_some_file_is_not_written_to
        test_a_hang_up_ends_the_wait_for_a_locked_file
        test_an_inherited_port_is_played_on
        test_an_inherited_socket_gets_every_prompt_while_stdin_is_the_null_device
        test_an_inherited_socket_goes_back_open_and_blocking
        test_an_inherited_socket_may_have_a_number_too_high_for_select
        test_on_stdio_the_log_stays_off_the_line_and_the_server_ends_with_it
        test_telnet_commands_are_no_keys_and_get_no_reply
        test_the_end_of_an_inherited_socket_is_a_hang_up
    """,
    "needs POSIX signals": """
        test_a_callers_crash_leaves_the_others_playing
        test_a_coup_is_settled_when_the_caller_goes_during_the_deal[SIG
        test_a_process_that_hangs_is_killed
        test_a_white_terminal_is_never_left_to_its_own_colours_until_the_end
        test_passwords_are_hashed_a_few_at_a_time_and_a_dead_process_gives_up_its_turn
        test_the_calls_end_with_the_server
        test_the_line_waits_again_after_a_log_off_a_crash_and_a_caller_who_just_left
        test_with_three_wires_it_is_hung_up_by_ath_and_watched_for_no_carrier
    """,
    "needs a pty or termios": """
        test_a_cooked_pty_shows_typing_once_and_is_restored
        test_a_port_that_the_bbs_holds_keeps_its_dtr_and_its_speed
        test_a_port_whose_dcd_is_never_high_plays
        test_a_small_terminal_of_ones_own_is_named
        test_ctrl_c_restores_the_terminal_on_a_paced_line
        test_at_a_terminal_the_password_is_asked_for_twice_and_not_shown
        test_stdio_on_a_terminal_passes_every_byte_and_restores_it
        test_the_door_saves_and_exits_when_dcd_falls
        test_the_idle_limit_ends_a_call_with_dcd_stuck_high_and_no_telnet_byte_is_sent
        test_with_no_display_it_plays_in_the_terminal_and_restores_it
    """,
    "needs X11": """
        test_a_display_that_does_not_answer_is_named
    """,
    "needs a Unix socket": """
        test_a_door_connects_back_to_a_unix_socket
    """,
    "needs POSIX file modes": """
        test_only_its_owner_can_read_the_file_even_after_a_careless_restore
    """,
    "needs ps or sh": """
        test_100_callers_are_held_at_once_and_the_next_is_turned_away
        test_a_program_that_reads_no_keys_ends_with_its_pipe
    """,
}


def reason_to_skip(test):
    for reason, names in _SKIPPED.items():
        for name in names.split():
            if test.startswith(name) if "[" in name else test.partition("[")[0] == name:
                return reason
    return None
