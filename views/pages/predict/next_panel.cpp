#include "views/pages/predict/next_panel.h"

#include <cmath>
#include <set>

#include "core/api/word_vectors.h"
#include "core/eval/generation.h"
#include "core/eval/perplexity.h"

namespace lexiscope {
namespace {

constexpr double sliderStepsPerDecade = 10;

BarColumn nextColumn(const Prompt& prompt, const Run& run, Table& table) {
    BarColumn column{.title = qString(run.name), .colour = run.colour};
    const auto list = [&](const std::vector<double>& distribution, const Vocabulary& symbols) {
        for (const auto& [token, probability] : likeliest(distribution, 30)) {
            column.bars.push_back({std::string(symbols.words[token]), probability, {}, column.bars.empty()});
            table.rows.push_back({run.name, column.bars.back().word, Cell::significant(probability, 4)});
        }
    };

    const auto failure = failureOf([&] {
        if (const auto masked = prompt.maskedModelOf(run)) {
            column.subtitle = hasMask(prompt.text) ? "fills the first [MASK]" : "fills “… [MASK].”";
            return list(fillFirstMask(*masked, prompt.withMask()), masked->tokenizer().vocabulary());
        }
        const auto model = prompt.modelOf(run);
        column.subtitle = qString(model->isNormalised() ? "sees " + model->context() : "scores, not probabilities");
        if (hasMask(prompt.text) && model->isNormalised()) column.subtitle = "sees only earlier words";
        const LmText text = model->lexicon().encode(prompt.textFor(*model), true);
        const std::vector<double> distribution = model->next(text);
        list(distribution, model->lexicon().vocabulary());
        if (const auto* ngrams = dynamic_cast<const NgramLm*>(model.get());
            ngrams != nullptr && model->isNormalised()) {
            column.footer = qString(formatPercent(unseenShare(*ngrams, text, distribution)) + " to unseen n-grams");
        }
    });
    column.problem = qString(failure.value_or(""));
    return column;
}

TokenRow surprisalRow(const Run& run, const ScoredText& scored) {
    const std::string summary = !scored.total.problem.empty() ? scored.total.problem
                                : scored.total.tokens == 0    ? "nothing to score yet"
                                : scored.total.pseudo
                                    ? "from both sides, pseudo-perplexity " + Cell::real(scored.total.value(), 1).text
                                : scored.total.normalised ? "perplexity " + Cell::real(scored.total.value(), 1).text
                                                          : "scores, so no perplexity";
    TokenRow row{qString(run.name + " · " + summary), {}};
    for (size_t i = 0; i < scored.written.size(); ++i) {
        const double bits = 0 - std::log2(scored.probabilities[i]);
        const bool given = i + scored.total.tokens < scored.written.size();
        row.tiles.push_back(
            {scored.written[i],
             qString(given ? "given" : (scored.isUnknown(i) ? "new word, " : "") + Cell::real(bits, 1).text),
             run.colour, std::isnan(bits) ? 0 : bits / 16});
    }
    return row;
}

struct Surprisals {
    std::vector<TokenRow> rows;
    Table table{{"Run", "Token", "Probability", "log10", "Bits"}};
    std::set<uint64_t> lexicons;

    void add(const Run& run, const Prompt& prompt, const Progress& progress) {
        const auto masked = prompt.maskedModelOf(run);
        const auto causal = masked ? nullptr : prompt.modelOf(run);
        const ScoredText scored =
            masked ? scoreMasked(*masked, prompt.text, progress) : ScoredText(*causal, prompt.textFor(*causal), true);
        rows.push_back(surprisalRow(run, scored));
        lexicons.insert(masked ? masked->tokenizer().fingerprint() : causal->lexicon().fingerprint());
        const Table own = scored.table();
        for (const std::vector<Cell>& cells : own.rows) {
            std::vector<Cell>& row = table.rows.emplace_back(cells);
            row.insert(row.begin(), run.name);
        }
    }
};

}  // namespace

NextPanel::NextPanel() {
    alpha_->setAccessibleName("Alpha");
    alpha_->setRange(-40, 10);
    alphaValue_->setMinimumWidth(76);
    nextCard_->addBelow(alphaRow_);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(14);
    grid->addWidget(nextCard_, 0, 0, 2, 1);
    grid->addWidget(surprisalCard_, 0, 1);
    grid->addWidget(stepsCard_, 1, 1);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 5);
    grid->setRowStretch(0, 4);
    connect(next_, &BarColumns::picked, this, [this](const std::string& word, size_t column) {
        Q_EMIT focusChosen({column, -1, word});
    });
    connect(surprisal_, &TokenStrip::picked, this, [this](size_t row, int tile) {
        Q_EMIT focusChosen({row, tile, {}});
    });
    connect(alpha_, &QSlider::valueChanged, this,
            [this](int step) { Q_EMIT alphaChosen(std::pow(10, step / sliderStepsPerDecade)); });
}

void NextPanel::ask(const Prompt& prompt, const Focus& focus) {
    // Only a counting model has arithmetic to show.
    const auto counts = [](const Run& run) { return hasCapability(run, NgramLm::capability); };
    const size_t firstCounting = std::ranges::find_if(prompt.runs, counts) - prompt.runs.begin();
    const bool explains = firstCounting < prompt.runs.size();
    const Focus valid =
        focus.run < prompt.runs.size() && counts(prompt.runs[focus.run]) ? focus : Focus{explains ? firstCounting : 0};
    const QString invitation = explains ? " · choose an n-gram's for its arithmetic" : "";
    const bool masks =
        std::ranges::any_of(prompt.runs, [](const Run& run) { return hasCapability(run, MaskedLm::capability); });
    nextCard_->setCaption(QString(hasMask(prompt.text) ? "The likeliest tokens at the first [MASK]"
                                  : masks              ? "The likeliest tokens after the text, or at a [MASK]"
                                                       : "The likeliest tokens after the text") +
                          invitation);
    surprisalCard_->setCaption("Bits for each token, −log₂ p · more colour, more surprise" + invitation);
    stepsCard_->setVisible(explains);
    static_cast<QGridLayout*>(layout())->setRowStretch(1, explains ? 5 : 0);
    showAlpha(prompt);
    showNext(prompt);
    showSurprisal(prompt, valid);
    if (explains) showArithmetic(prompt, valid);
}

void NextPanel::showAlpha(const Prompt& prompt) {
    const auto adds = std::ranges::find_if(
        prompt.runs, [](const Run& run) { return run.settings.value("smoothing", "") == "add-alpha"; });
    alphaRow_->setVisible(adds != prompt.runs.end());
    if (adds == prompt.runs.end()) return;
    const double alpha = prompt.alpha > 0 ? prompt.alpha

                                          : adds->settings.value("alpha", 1.0);
    const QSignalBlocker quiet(alpha_);
    alpha_->setValue(qRound(std::log10(alpha) * sliderStepsPerDecade));
    alphaValue_->setText(qString(fmt::format("α = {:.3g}", alpha)));
}

void NextPanel::showNext(const Prompt& prompt) {
    nextCard_->load(
        prompt.key(),
        [prompt](const Progress&) {
            std::pair<std::vector<BarColumn>, Table> found{{}, {{"Run", "Token", "Probability"}}};
            for (const Run& run : prompt.runs) {
                // A lack of downloaded weights is the card's failure, since the card can mend it.
                if (!run.settings.value("repository", "").empty()) prompt.cache->model<WordVectors>(run);
                found.first.push_back(nextColumn(prompt, run, found.second));
            }
            return found;
        },
        [this](const std::pair<std::vector<BarColumn>, Table>& found) {
            next_->setColumns(found.first);
            next_->table = [table = found.second] { return table; };
        });
}

void NextPanel::showSurprisal(const Prompt& prompt, const Focus& focus) {
    if (trimmed(prompt.text).empty())
        return surprisalCard_->showMessage("Type a sentence to see how much each token surprises.");
    surprisalCard_->load(
        {prompt.key(), focus.run, focus.token},
        [prompt](const Progress& progress) {
            Surprisals found;
            for (const Run& run : prompt.runs) found.add(run, prompt, progress);
            return found;
        },
        [this, focus](const Surprisals& found) {
            surprisal_->setRows(found.rows, TokenStrip::Index(focus.token, static_cast<int>(focus.run)));
            surprisal_->table = [table = found.table] { return table; };
            surprisalCard_->setNote(
                found.lexicons.size() > 1
                    ? "These runs have different vocabularies or tokens, so their figures cannot be compared."
                    : "",
                "warning");
        });
}

void NextPanel::showArithmetic(const Prompt& prompt, const Focus& focus) {
    stepsCard_->load(
        {prompt.key(), focus.run, focus.token, focus.word},
        [prompt, focus](const Progress&) {
            const Run& run = prompt.runs[focus.run];
            const auto model = requireCapability<NgramLm>(prompt.modelOf(run), run);
            const LmText text = model->lexicon().encode(prompt.textFor(*model), true);
            const size_t position =
                focus.token >= 0 ? std::min<size_t>(focus.token, text.tokens.size()) : text.tokens.size();
            const auto chosen = position < text.tokens.size() ? text.tokens[position]
                                                              : model->lexicon().vocabulary().words.find(focus.word);
            const WordId word = chosen ? *chosen : likeliest(model->next(text), 1).at(0).token;
            return std::pair(fmt::format("Arithmetic for {} in {}", inQuotes(model->lexicon().name(word)), run.name),
                             model->explain(text.sentenceBefore(position), word));
        },
        [this](const std::pair<std::string, NgramLm::Arithmetic>& found) {
            stepsCard_->setTitle(qString(found.first));
            stepsCard_->setCaption(qString(found.second.formula));
            steps_->setTable(found.second.steps);
        });
}

}  // namespace lexiscope
