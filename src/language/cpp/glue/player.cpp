// Appended to a C++ submission. It includes nothing and prefixes every name, so that it clashes
// with nothing. `int` is whatever the submission's macros make it; `signed` is the host's.
namespace {

// Zeros on both sides, so that reading just past the piles gives the same in every run.
struct nim_arena_piles {
    int nim_arena_padded[48] = {};
    signed* nim_arena_given;

    explicit nim_arena_piles(signed* nim_arena_from) : nim_arena_given(nim_arena_from) {
        for (signed nim_arena_i = 0; nim_arena_i < 16; nim_arena_i++)
            nim_arena_padded[16 + nim_arena_i] = nim_arena_given[nim_arena_i];
    }
    ~nim_arena_piles() {
        for (signed nim_arena_i = 0; nim_arena_i < 16; nim_arena_i++)
            nim_arena_given[nim_arena_i] = nim_arena_padded[16 + nim_arena_i];
    }
};

template <typename nim_arena_T>
auto nim_arena_takes_copies(signed)
    -> decltype(static_cast<nim_arena_T*>(0)->action(0, 0, 0), true) {
    return true;
}

template <typename nim_arena_T>
bool nim_arena_takes_copies(...) {
    return false;
}

// A choice in words is for adapter.cpp to read.
template <typename nim_arena_T>
bool nim_arena_truth(const nim_arena_T& nim_arena_choice) {
    return !!nim_arena_choice;
}

template <typename nim_arena_T>
bool nim_arena_truth(nim_arena_T* const&) = delete;

}  // namespace

extern "C" void* nim_arena_create() { return new myAI; }

extern "C" bool nim_arena_choose(void* nim_arena_player, signed* nim_arena_given) {
    nim_arena_piles nim_arena_arr(nim_arena_given);
    return nim_arena_truth(static_cast<myAI*>(nim_arena_player)
                               ->chose_act_first(nim_arena_arr.nim_arena_padded + 16));
}

extern "C" const char* nim_arena_act(void* nim_arena_player, signed* nim_arena_given,
                                     long* nim_arena_answer) {
    nim_arena_piles nim_arena_arr(nim_arena_given);
    const signed nim_arena_unset = -2023406815;
    int nim_arena_pile = nim_arena_unset, nim_arena_take = nim_arena_unset;
    static_cast<myAI*>(nim_arena_player)
        ->action(nim_arena_arr.nim_arena_padded + 16, nim_arena_pile, nim_arena_take);
    nim_arena_answer[0] = nim_arena_pile, nim_arena_answer[1] = nim_arena_take;
    if (nim_arena_pile != nim_arena_unset && nim_arena_take != nim_arena_unset) return 0;
    return nim_arena_takes_copies<myAI>(0)
               ? "cannot give a move: the pile and the take must be int&, not int"
           : nim_arena_pile != nim_arena_unset ? "returned without setting the take"
           : nim_arena_take != nim_arena_unset ? "returned without setting the pile"
                                               : "returned without setting the pile or the take";
}
