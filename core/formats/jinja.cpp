#include "core/formats/jinja.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/formats/jinja_expression.h"

namespace lexiscope {

namespace jinja {
namespace {

enum class Flow { Onward, Break, Continue };
using Statement = std::function<Flow(Scope&, std::string& out)>;

Statement printing(const Expression& value) {
    return [value](Scope& scope, std::string& out) {
        if (out.append(printed(value(scope))).size() > largestValue) throw Error("makes too long a text");
        return Flow::Onward;
    };
}

struct Loop {
    std::vector<std::string> names;
    Expression items;
    Expression condition;  ///< May be empty.
    Statement body;
    Statement otherwise;  ///< Runs if there are no items. It may be empty.

    /// Starts a new frame for one item, since variables that a loop sets do not outlive an iteration.
    void enter(Scope& scope, const Json& item) const {
        scope.charge(4000);
        scope.frames.emplace_back();
        for (size_t i = 0; i < names.size(); ++i)
            scope.frames.back()[names[i]] = names.size() == 1 ? item : itemAt(item, i);
    }

    Flow operator()(Scope& scope, std::string& out) const {
        std::vector<Json> kept;
        for (const Json& item : itemsOf(items(scope))) {
            enter(scope, item);
            if (!condition || isTrue(condition(scope))) kept.push_back(item);
            scope.frames.pop_back();
        }
        Flow flow = Flow::Onward;
        for (int64_t i = 0, size = std::ssize(kept); i < size && flow != Flow::Break; ++i) {
            enter(scope, kept[i]);
            scope.frames.back()["loop"] = {{"index0", i},          {"index", i + 1},  {"revindex0", size - i - 1},
                                           {"revindex", size - i}, {"first", i == 0}, {"last", i + 1 == size},
                                           {"length", size}};
            if (i > 0) scope.frames.back()["loop"]["previtem"] = kept[i - 1];
            if (i + 1 < size) scope.frames.back()["loop"]["nextitem"] = kept[i + 1];
            flow = body(scope, out);
            scope.frames.pop_back();
        }
        return kept.empty() && otherwise ? otherwise(scope, out) : Flow::Onward;
    }
};

class StatementParser {
public:
    explicit StatementParser(std::span<const Tag> tags) : rest_(tags) {}

    /// Reads statements up to one that begins with a keyword of `closers`, or to the end if there are none.
    Statement block(const std::vector<std::string>& closers) {
        if (++depth_ > limits::jsonDepth) throw Error("nests more than {} deep", limits::jsonDepth);
        std::vector<Statement> all;
        for (;;) {
            if (rest_.empty() && closers.empty()) break;
            if (rest_.empty()) throw Error("lacks an {}", closers.back());
            const Tag& tag = std::exchange(rest_, rest_.subspan(1))[0];
            words_ = ExpressionParser(tag.lexemes);
            if (tag.kind == Tag::Kind::Statement) {
                keyword_ = words_.name();
                if (std::ranges::count(closers, keyword_) > 0) break;
                all.push_back(statement());
            } else {
                all.push_back(printing(tag.kind == Tag::Kind::Value
                                           ? lastExpression()
                                           : [text = tag.text](Scope& scope) { return scope.charged(text); }));
            }
        }
        --depth_;
        return [all = std::move(all)](Scope& scope, std::string& out) {
            for (const Statement& each : all) {
                if (const Flow flow = each(scope, out); flow != Flow::Onward) return flow;
            }
            return Flow::Onward;
        };
    }

private:
    Expression lastExpression() {
        Expression value = words_.expression();
        words_.expectEnd();
        return value;
    }

    Statement statement() {
        if (keyword_ == "if") return branches();
        if (keyword_ == "for") return loop();
        if (keyword_ == "set") return assignment();
        // transformers marks the assistant's text with this tag, for training.
        if (keyword_ == "generation") return block({"endgeneration"});
        if (keyword_ == "break" || keyword_ == "continue")
            return [flow = keyword_ == "break" ? Flow::Break : Flow::Continue](Scope&, std::string&) { return flow; };
        throw Error("has the statement {}, which is out of place or not supported", inQuotes(keyword_));
    }

    Statement branches() {
        std::vector<std::pair<Expression, Statement>> all;
        while (all.empty() || keyword_ == "elif") {
            Expression condition = lastExpression();
            all.emplace_back(std::move(condition), block({"elif", "else", "endif"}));
        }
        if (keyword_ == "else") all.emplace_back(nullptr, block({"endif"}));
        return [all = std::move(all)](Scope& scope, std::string& out) {
            for (const auto& [condition, body] : all) {
                if (!condition || isTrue(condition(scope))) return body(scope, out);
            }
            return Flow::Onward;
        };
    }

    Statement loop() {
        Loop made;
        while (made.names.empty() || words_.accept(",")) made.names.push_back(words_.name());
        words_.expect("in");
        made.items = words_.disjunction();
        if (words_.accept("if")) made.condition = words_.expression();
        words_.expectEnd();
        made.body = block({"else", "endfor"});
        if (keyword_ == "else") made.otherwise = block({"endfor"});
        return made;
    }

    Statement assignment() {
        const std::string name = words_.name();
        const std::string member = words_.accept(".") ? words_.name() : "";
        if (!words_.accept("="))
            throw Error("has a set statement for a block or for several names, which is not supported");
        return [name, member, value = lastExpression()](Scope& scope, std::string&) {
            Json result = value(scope);
            Json* owner = member.empty() ? nullptr : scope.find(name);
            if (!member.empty() && (owner == nullptr || !owner->is_object()))
                throw Error("sets an attribute of {}, which is no namespace", inQuotes(name));
            (owner != nullptr ? (*owner)[member] : scope.frames.back()[name]) = std::move(result);
            return Flow::Onward;
        };
    }

    std::span<const Tag> rest_;
    ExpressionParser words_{std::span<const Lexeme>()};  ///< The rest of the tag that was read last.
    std::string keyword_;                                ///< The first word of the statement that was read last.
    size_t depth_ = 0;
};

}  // namespace
}  // namespace jinja

std::string renderChatTemplate(std::string_view source, const Json& variables) {
    try {
        if (source.size() > jinja::largestValue) throw Error("is over {}", formatBytes(jinja::largestValue));
        const std::vector<jinja::Tag> tags = jinja::splitTags(source);
        jinja::Scope scope;
        for (const auto& [name, value] : variables.items()) scope.frames[0][name] = value;
        std::string out;
        jinja::StatementParser(tags).block({})(scope, out);
        return out;
    } catch (const Error& error) {
        throw Error("The chat template {}.", error.what());
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // The message starts with the library's error code.
        throw Error("The chat template has a value of the wrong type: {}.", message.substr(message.find("] ") + 2));
    }
}

}  // namespace lexiscope
