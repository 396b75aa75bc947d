#include "core/formats/jinja_expression.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/strings.h"

namespace lexiscope::jinja {
namespace {

Expression constantExpression(const Json& value) {
    return [value](Scope& scope) { return scope.charged(value); };
}

Expression negated(const Expression& operand) {
    return [operand](Scope& scope) { return Json(!isTrue(operand(scope))); };
}

}  // namespace

Json* Scope::find(const std::string& name) {
    for (size_t i = frames.size(); i > 0; --i) {
        if (const auto found = frames[i - 1].find(name); found != frames[i - 1].end()) return &found->second;
    }
    return nullptr;
}

void Scope::charge(size_t bytes) {
    constexpr size_t budget = 400'000'000;
    spent_ += bytes;
    if (spent_ > budget) throw Error("does too much work for this conversation");
}

void Scope::chargeFor(const Json& value, size_t depth) {
    const size_t size = value.is_string() ? value.get_ref<const std::string&>().size() : value.size();
    if (size > largestValue || depth > limits::jsonDepth) throw Error("makes too large a value");
    charge(256 + 4 * size);
    if (!value.is_structured()) return;
    for (const auto& item : value.items()) {
        charge(value.is_object() ? item.key().size() : 0);
        chargeFor(item.value(), depth + 1);
    }
}

Json Scope::charged(Json value) {
    chargeFor(value, 0);
    return value;
}

bool ExpressionParser::nextIs(std::string_view text, size_t ahead) const {
    return ahead < rest_.size() && rest_[ahead].kind != Lexeme::Kind::Text && rest_[ahead].text == text;
}

Error ExpressionParser::unexpected() const {
    return rest_.empty() ? Error("has a tag that ends too early")
                         : Error("has {} in a place where it is not supported", inQuotes(rest_[0].text));
}

bool ExpressionParser::accept(std::string_view text) {
    if (!nextIs(text)) return false;
    rest_ = rest_.subspan(1);
    return true;
}

void ExpressionParser::expect(std::string_view text) {
    if (!accept(text)) throw unexpected();
}

void ExpressionParser::expectEnd() const {
    if (!rest_.empty()) throw unexpected();
}

std::string ExpressionParser::name() {
    if (rest_.empty() || rest_[0].kind != Lexeme::Kind::Name) throw unexpected();
    return std::exchange(rest_, rest_.subspan(1))[0].text;
}

Expression ExpressionParser::expression() {
    if (++depth_ > limits::jsonDepth) throw Error("nests more than {} deep", limits::jsonDepth);
    Expression value = disjunction();
    if (accept("if")) {
        const Expression condition = disjunction();
        const Expression otherwise = accept("else") ? expression() : constantExpression(undefined());
        value = [=](Scope& scope) { return isTrue(condition(scope)) ? value(scope) : otherwise(scope); };
    }
    --depth_;
    return value;
}

Expression ExpressionParser::disjunction() {
    Expression value = conjunction();
    while (accept("or")) {
        value = [left = std::move(value), right = conjunction()](Scope& scope) {
            const Json first = left(scope);
            return isTrue(first) ? first : right(scope);
        };
    }
    return value;
}

Expression ExpressionParser::conjunction() {
    Expression value = negation();
    while (accept("and")) {
        value = [left = std::move(value), right = negation()](Scope& scope) {
            const Json first = left(scope);
            return isTrue(first) ? right(scope) : first;
        };
    }
    return value;
}

Expression ExpressionParser::negation() {
    return accept("not") ? negated(negation()) : binary(0);
}

Expression ExpressionParser::binary(size_t level) {
    static const std::vector<std::vector<std::string>> levels{
        {"==", "!=", "<", "<=", ">", ">=", "in"}, {"+", "-"}, {"~"}, {"*", "//", "%"}};
    if (level == levels.size()) return filtered();
    Expression value = binary(level + 1);
    for (size_t count = 0;; ++count) {
        const bool excludes = level == 0 && nextIs("in", 1) && accept("not");
        const auto sign = std::ranges::find_if(levels[level], [this](const std::string& each) { return accept(each); });
        if (sign == levels[level].end()) return value;
        if (level == 0 && count > 0) throw Error("chains comparisons, which is not supported");
        value = [operation = *sign, left = std::move(value), right = binary(level + 1)](Scope& scope) {
            const Json first = left(scope);
            return scope.charged(combined(operation, first, right(scope)));
        };
        if (excludes) value = negated(value);
    }
}

Expression ExpressionParser::filtered() {
    const bool negative = accept("-");
    Expression value = postfix();
    if (negative) value = [operand = std::move(value)](Scope& scope) { return combined("-", 0, operand(scope)); };
    for (;;) {
        if (accept("|")) {
            const std::string filter = name();
            value = [filter, operand = std::move(value), arguments = optionalArguments()](Scope& scope) {
                return scope.charged(applyFilter(filter, operand(scope), arguments(scope)));
            };
        } else if (accept("is")) {
            const bool wanted = !accept("not");
            const std::string test = name();
            value = [wanted, test, operand = std::move(value), arguments = optionalArguments()](Scope& scope) {
                return Json(passesTest(test, operand(scope), arguments(scope)) == wanted);
            };
        } else {
            return value;
        }
    }
}

Expression ExpressionParser::postfix() {
    Expression value = primary();
    while (nextIs("[") || nextIs(".")) {
        if (accept("[")) {
            value = subscript(value);
            continue;
        }
        expect(".");
        const std::string member = name();
        if (accept("(")) {
            value = [member, owner = std::move(value), arguments = items(")")](Scope& scope) {
                return scope.charged(callMethod(member, owner(scope), arguments(scope)));
            };
        } else {
            value = [member, owner = std::move(value)](Scope& scope) { return itemAt(owner(scope), member); };
        }
    }
    return value;
}

Expression ExpressionParser::subscript(const Expression& value) {
    const auto bound = [this] { return nextIs(":") || nextIs("]") ? constantExpression(nullptr) : expression(); };
    const Expression first = bound();
    if (accept("]")) return [=](Scope& scope) { return itemAt(value(scope), first(scope)); };
    expect(":");
    const Expression end = bound();
    const Expression step = accept(":") ? bound() : constantExpression(nullptr);
    expect("]");
    return [=](Scope& scope) { return sliceOf(value(scope), first(scope), end(scope), step(scope)); };
}

Expression ExpressionParser::primary() {
    if (nextIs("(") || nextIs("[") || nextIs("{")) {
        const char opening = std::exchange(rest_, rest_.subspan(1))[0].text[0];
        const Call all = items(opening == '(' ? ")" : opening == '[' ? "]" : "}");
        return [=](Scope& scope) {
            Arguments found = all(scope);
            if (opening == '(' && found.positional.size() == 1) return found.positional[0];
            return scope.charged(opening == '{' ? found.named : Json(found.positional));
        };
    }
    if (!rest_.empty() && rest_[0].kind == Lexeme::Kind::Number) {
        const auto number = parseNumber<int64_t>(rest_[0].text);
        if (!number) throw unexpected();
        rest_ = rest_.subspan(1);
        return constantExpression(*number);
    }
    if (!rest_.empty() && rest_[0].kind == Lexeme::Kind::Text) {
        std::string text;
        for (; !rest_.empty() && rest_[0].kind == Lexeme::Kind::Text; rest_ = rest_.subspan(1)) text += rest_[0].text;
        return constantExpression(text);
    }
    if (accept("true") || accept("True")) return constantExpression(true);
    if (accept("false") || accept("False")) return constantExpression(false);
    if (accept("none") || accept("None")) return constantExpression(nullptr);
    const std::string word = name();
    if (accept("("))
        return [word, arguments = items(")")](Scope& scope) {
            return scope.charged(callFunction(word, arguments(scope)));
        };
    return [word](Scope& scope) {
        const Json* found = scope.find(word);
        // Templates ask whether this function is defined before they call it.
        return scope.charged(found != nullptr ? *found : word == "strftime_now" ? Json(word) : undefined());
    };
}

ExpressionParser::Call ExpressionParser::items(std::string_view closing) {
    std::vector<std::pair<Expression, Expression>> all;  // Each item's name, if it has one, and its value.
    while (!accept(closing)) {
        Expression key = closing == "}" ? expression() : nextIs("=", 1) ? constantExpression(name()) : nullptr;
        if (key) expect(closing == "}" ? ":" : "=");
        all.emplace_back(std::move(key), expression());
        if (!nextIs(closing)) expect(",");
    }
    return [all](Scope& scope) {
        Arguments arguments;
        for (const auto& [key, value] : all) {
            if (key) {
                arguments.named[printed(key(scope))] = value(scope);
            } else {
                arguments.positional.push_back(value(scope));
            }
        }
        return arguments;
    };
}

ExpressionParser::Call ExpressionParser::optionalArguments() {
    if (accept("(")) return items(")");
    return [](Scope&) { return Arguments(); };
}

}  // namespace lexiscope::jinja
