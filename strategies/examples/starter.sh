#!/bin/sh
# Speaks the line protocol, as a program in any language can. It takes all that it may from the
# first non-empty pile, and uses only the shell's own commands: a player cannot start others.
# Try it with: nim-arena try myAI.sh 3 4 5 6

read -r _ game piles max_take misere
# It remembers nothing between moves, so one process can hold many games at once.
echo ready 256

while read -r request game_number numbers; do
    case $request in
    choose)
        echo first
        ;;
    move)
        pile=0
        for take in $numbers; do
            [ "$take" -gt 0 ] && break
            pile=$((pile + 1))
        done
        [ "$max_take" -gt 0 ] && [ "$take" -gt "$max_take" ] && take=$max_take
        echo "$pile $take"
        ;;
    esac
done
