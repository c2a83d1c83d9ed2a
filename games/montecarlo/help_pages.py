"""The pages of help, by title."""

PAGES = {
    "The Game": """
#Clear all 52 cards, two at a time.
Two cards make a pair when they have the same rank and
touch: side by side, one above the other, or corner to
corner. Suits do not matter. Pick one, then the other.

A gap keeps cards apart. Here the queens are a pair, but
the sevens are not.

[QH QS -- 7D -- 7C]
""",
    "Dealing and Scoring": """
#Deal closes the gaps and fills the table up.
The cards keep their order, moving left and then up a
row. New ones come from the reserve while it lasts. You
may deal at any time that it would change the table, so
a pair can be saved for later. With Strict Dealing on,
in Options, you must take every pair first.

#Each card you remove scores a point.
52 wins. With no pair and nothing to deal, you have lost.
About nine deals in ten can be won, or half under Strict.
""",
    "The Mouse": """
#Left button
Picks a card, drags it onto its pair, or presses a button.
Click the score for your statistics, the time to pause,
and your name to change player. A click also hurries the
dealer.

#Right button
Undoes the last pair, and then the one before, as far
back as the last deal. It also closes any dialog.

#Middle button, or left and right together
Blanks the screen and stops the clock, until the next key
or click.
""",
    "The Keyboard": """
#At the table
Arrows, Space  Move the cursor, and pick its card
11 to 55       Pick a card by its row and column
U, Ctrl+Z  Undo    R, Ctrl+Y  Redo     Esc  Drop the card
D  Deal            H  Hint             W    Winning move
N  New game        T  Today's deal     #    Numbered deals
O  Options         S  Statistics       G    Past games
C  Stop the clock  B  Blank            P    Change player
Q  Quit            X, F10  Abort
On a terminal, Ctrl+T changes the view and Ctrl+L repaints.

#In a dialog
Tab and the arrows move, Enter presses, and Esc closes.
A button's marked letter presses it too.
""",
    "Your Record": """
#A game with no score is never counted.
If you dislike the cards, take a New Game before you move.

#Only your first result on a deal counts.
Playing it again, as from Past Games, is practice, and the
score box says so.

#Today's Deal is the same for everyone.
It can always be won. Its button is gold until you have
had your try, and it also shows the day's best. The higher
score leads, and then the shorter time.
""",
    "Help from the House": """
#Hint costs nothing.
Shows each pair in turn. A click on it, or Enter, takes it.
#Winning Move makes the game assisted.
Shows a move that still wins, or says that none is left.
An assisted game is no win in your record, and stands below
the others on the day's board. After a loss, Show How plays
the deal out to a win.
#Leaving
Quit counts the game. Abort leaves it uncounted. Close the
window or hang up, and it is waiting when you return.

Randy Rasa wrote Monte Carlo for DOS in 1991. This is an
independent recreation.
""",
}
