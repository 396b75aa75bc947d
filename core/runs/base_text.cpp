#include "core/runs/base_text.h"

#include "core/api/causal_lm.h"
#include "core/runs/models.h"
#include "core/store/corpora.h"

namespace lexiscope {
namespace {

std::string_view lastBytes(std::string_view text, size_t count) {
    if (text.size() <= count) return text;
    text.remove_prefix(text.size() - count);
    const size_t line = text.find('\n');
    return text.substr(std::min(line < count / 2 ? line : text.find(' '), count - 1) + 1);
}

}  // namespace

std::string_view endOfText(std::string_view text) {
    return lastBytes(text, 20000);
}

std::optional<Corpus> heldOutText(Workspace& workspace, const Run& base) {
    const auto load = [&](const std::string& id) { return loadCorpus(workspace, findCorpus(workspace, id)); };
    if (base.corpora.contains("base")) return load(base.corpora.at("base"));
    const double fraction = base.corpora.contains("valid") ? 1 : 0.8 * base.settings.value("holdout", 0.0);
    if (!hasCapability(base, CausalLm::capability) || !base.hasData() || fraction == 0) return std::nullopt;
    Corpus corpus = load(base.corpora.at(fraction == 1 ? "valid" : "train"));
    corpus.text =
        endOfText(lastBytes(corpus.text, 1 + static_cast<size_t>(fraction * static_cast<double>(corpus.text.size()))));
    corpus.name = "End of " + corpus.name;
    if (trimmed(corpus.text).empty()) return std::nullopt;
    return corpus;
}

}  // namespace lexiscope
