#pragma once

#include <functional>
#include <map>
#include <span>

#include "core/formats/jinja_tags.h"
#include "core/formats/jinja_values.h"

namespace lexiscope::jinja {

/// The variables of a running template, and the work that it may still do.
class Scope {
public:
    /// The variables of the template and of each loop that is running, the innermost last.
    std::vector<std::map<std::string, Json>> frames{1};

    /// Returns null if there is no such variable.
    Json* find(const std::string& name);
    /// Counts work in bytes, and throws once there has been far more than any published template needs.
    void charge(size_t bytes);
    /// Counts the work of making a value, and returns it.
    Json charged(Json value);

private:
    void chargeFor(const Json& value, size_t depth);

    size_t spent_ = 0;
};

using Expression = std::function<Json(Scope&)>;

/// Reads the lexemes of one tag by recursive descent, with Jinja's precedence.
class ExpressionParser {
public:
    explicit ExpressionParser(std::span<const Lexeme> lexemes) : rest_(lexemes) {}

    Expression expression();
    /// Reads an expression that stops before any `if`, as in the head of a loop.
    Expression disjunction();
    std::string name();
    /// Skips the given keyword or sign if it comes next.
    bool accept(std::string_view text);
    void expect(std::string_view text);
    void expectEnd() const;

private:
    using Call = std::function<Arguments(Scope&)>;

    bool nextIs(std::string_view text, size_t ahead = 0) const;
    Error unexpected() const;
    Expression conjunction();
    Expression negation();
    /// Reads operators that bind at least as tightly as those of `level`, where comparisons are level 0.
    Expression binary(size_t level);
    Expression filtered();
    Expression postfix();
    Expression subscript(const Expression& value);
    Expression primary();
    /// Reads items up to `closing`. Those written as name=value or key: value are named.
    Call items(std::string_view closing);
    Call optionalArguments();

    std::span<const Lexeme> rest_;
    size_t depth_ = 0;
};

}  // namespace lexiscope::jinja
