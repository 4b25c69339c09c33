// Takes the place of player.cpp for a strategy that is not declared as the exam's is. It gives each
// parameter what its type asks for, and reads the answer from wherever the types put it.
//
// NIM_ARENA_ACTION is the address of a function or of a member. So is NIM_ARENA_CHOICE, if there is
// one. NIM_ARENA_PLAYER is the class.
#undef int
#undef endl
#include <iterator>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <nim_arena.h>

namespace nim_arena_adapter {

constexpr long unset = -2023406815;

template <class T>
using bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T, class = void>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<T, std::void_t<decltype(std::begin(std::declval<T&>()))>> = true;

template <class T, class = void>
constexpr bool can_grow = false;
template <class T>
constexpr bool can_grow<T, std::void_t<decltype(std::declval<T&>().resize(1))>> = true;

// What the parameters have taken so far.
struct Call {
    const int* stones;
    int numbers;  // how many parameters are plain numbers, if none is a list or a pointer
    int given = 0;
    bool has_piles = false;
    long outputs[2] = {unset, unset};
    int outputs_seen = 0;
};

// The first list or pointer gets the piles. Later pointers and references are outputs. A plain
// number gets the count of piles, or one pile if there is no list.
template <class Parameter>
struct Argument {
    using Type = bare<Parameter>;
    static constexpr bool is_pointer = std::is_pointer_v<Type>;
    static constexpr bool is_writable =
        std::is_lvalue_reference_v<Parameter> && !std::is_const_v<std::remove_reference_t<Parameter>>;
    using Stored = std::conditional_t<is_pointer, std::remove_cv_t<std::remove_pointer_t<Type>>[16], Type>;

    Stored value{};
    long* output = nullptr;

    void fill(Call& call) {
        const int piles = nim_arena::rules().piles;
        if constexpr (std::is_arithmetic_v<Type>) {
            if (is_writable) return expect(call, value);
            value = !call.numbers ? piles : call.given < piles ? call.stones[call.given++] : 0;
        } else {
            if constexpr (is_pointer)
                if (call.has_piles || call.numbers) return expect(call, value[0]);
            if constexpr (can_grow<Stored>) value.resize(piles);
            int pile = 0;
            for (auto& stones : value) stones = pile < piles ? call.stones[pile++] : 0;
            call.has_piles = true;
        }
    }

    template <class Number>
    void expect(Call& call, Number& number) {
        if (call.outputs_seen < 2) output = &call.outputs[call.outputs_seen++];
        number = static_cast<Number>(unset);
    }

    template <class Number>
    void report(Number number) {
        if (output && (std::is_same_v<Number, bool> || number != static_cast<Number>(unset)))
            *output = static_cast<long>(number);
    }

    void collect() {
        if constexpr (is_pointer) report(value[0]);
        if constexpr (std::is_arithmetic_v<Type>) report(value);
    }
};

template <class Result>
void read_move(const Result& result, long* outputs) {
    if constexpr (std::is_pointer_v<Result>) {
        if (result) outputs[0] = result[0], outputs[1] = result[1];
    } else if constexpr (is_list<const Result>) {
        static_assert(!std::is_same_v<Result, std::string>, "a move cannot be a string");
        if (std::size(result) == 2) outputs[0] = *std::begin(result), outputs[1] = *std::rbegin(result);
    } else {
        const auto& [pile, take] = result;
        outputs[0] = pile, outputs[1] = take;
    }
}

template <class Result>
bool read_choice(const Result& result) {
    if constexpr (std::is_convertible_v<Result, std::string>) {
        std::string word = result;
        for (char& letter : word) letter |= ' ';
        return word.find("first") != word.npos || word == "true" || word == "yes" || word == "1";
    } else {
        return static_cast<bool>(result);
    }
}

template <bool is_choice, class Result, class... Parameters, class Function>
void ask(Function function, const int* stones, long* answer) {
    constexpr int numbers = (0 + ... + (std::is_arithmetic_v<bare<Parameters>> && !Argument<Parameters>::is_writable));
    constexpr int pointers = (0 + ... + Argument<Parameters>::is_pointer);
    constexpr int references = (0 + ... + (std::is_arithmetic_v<bare<Parameters>> && Argument<Parameters>::is_writable));
    constexpr bool has_list = (false || ... || is_list<bare<Parameters>>);
    constexpr bool is_spread = !has_list && (pointers == 0 || numbers > 2);
    static_assert(!is_spread || numbers > 0, "no parameter can take the piles");
    constexpr int outputs = references + pointers - (!has_list && !is_spread);
    static_assert(!std::is_void_v<Result> || outputs == (is_choice ? 1 : 2), "no answer comes back");

    Call call{stones, is_spread ? numbers : 0};
    std::tuple<Argument<Parameters>...> arguments;
    std::apply([&](auto&... each) {
        (each.fill(call), ...);
        if constexpr (std::is_void_v<Result> || (!is_choice && outputs == 2)) {
            function(each.value...);
            (each.collect(), ...);
        } else if constexpr (is_choice) {
            call.outputs[0] = read_choice(function(each.value...));
        } else if constexpr (outputs == 1) {
            static_assert(!outputs, "only one of the pile and the take is an output");
        } else {
            read_move(function(each.value...), call.outputs);
        }
    }, arguments);
    answer[0] = call.outputs[0], answer[1] = call.outputs[1];
}

template <bool is_choice, class Player, class Result, class... Parameters>
void ask(Player&, Result (*function)(Parameters...), const int* stones, long* answer) {
    ask<is_choice, Result, Parameters...>(function, stones, answer);
}

template <bool is_choice, class Player, class Owner, class Result, class... Parameters>
void ask(Player& player, Result (Owner::*member)(Parameters...), const int* stones, long* answer) {
    auto function = [&](auto&... arguments) { return (player.*member)(arguments...); };
    ask<is_choice, Result, Parameters...>(function, stones, answer);
}

template <bool is_choice, class Player, class Owner, class Result, class... Parameters>
void ask(Player& player, Result (Owner::*member)(Parameters...) const, const int* stones, long* answer) {
    auto function = [&](auto&... arguments) { return (player.*member)(arguments...); };
    ask<is_choice, Result, Parameters...>(function, stones, answer);
}

struct NoPlayer {};

}  // namespace nim_arena_adapter

extern "C" void* nim_arena_create() { return new NIM_ARENA_PLAYER; }

extern "C" bool nim_arena_choose(void* player, int* stones) {
    long answer[2] = {1};
#ifdef NIM_ARENA_CHOICE
    nim_arena_adapter::ask<true>(*static_cast<NIM_ARENA_PLAYER*>(player), NIM_ARENA_CHOICE, stones, answer);
#endif
    return answer[0];
}

extern "C" const char* nim_arena_act(void* player, int* stones, long* answer) {
#ifdef NIM_ARENA_ACTION
    nim_arena_adapter::ask<false>(*static_cast<NIM_ARENA_PLAYER*>(player), NIM_ARENA_ACTION, stones, answer);
    const bool is_set = answer[0] != nim_arena_adapter::unset && answer[1] != nim_arena_adapter::unset;
    return is_set ? nullptr : "returned without giving both the pile and the take";
#else
    return "has no function action";
#endif
}
