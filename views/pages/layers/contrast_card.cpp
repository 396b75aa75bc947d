#include "views/pages/layers/contrast_card.h"

#include "core/api/attention.h"
#include "core/api/causal_lm.h"
#include "core/queries/words/scores.h"
#include "views/pages/layers/use_figures.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// Returns 0 for a static model, 1 for a recurrent one, 2 for a transformer, and -1 for a run that shows no embeddings.
int wayOf(const Run& run) {
    if (run.weights.empty() || !signatureOf<Contrast>().accepts(run)) return -1;
    return !hasCapability(run, Contextual::capability) ? 0 : run.settings.contains("heads") ? 2 : 1;
}

}  // namespace

bool requireWordIn(Session& session, const std::string& sentence, const std::string& word) {
    const bool has = std::ranges::any_of(wordsOf(sentence), [&](const std::string& each) {
        return qString(each).compare(qString(word), Qt::CaseInsensitive) == 0;
    });
    if (!has) Q_EMIT session.notice(qString(fmt::format("The sentence needs the word {} in it.", inQuotes(word))));
    return has;
}

ContrastCard::ContrastCard(Session& session, FigureRow* figure)
    : QueryCard("One word, three ways", figure), session_(session), figure_(figure) {
    figure->add(panels_, 1);
    figure->add(typed_, 0);
    figure->layout()->setSpacing(4);
    panels_->setAccessibleName("Uses");
    typed_->setAccessibleName("Your sentences");
    const auto report = [this](const std::string&) {
        Words ids;
        for (const QComboBox* combo : runs_) ids.push_back(combo->currentData().toString().toStdString());
        Q_EMIT chosen({{"runs", ids}});
    };
    runs_ = {makeCombo("Static model", report), makeCombo("Recurrent model", report), makeCombo("Transformer", report)};
    layer_->setPageStep(1);
    layer_->setMinimumWidth(120);
    addAbove(wrapLayout(makeRow({{runs_[0], 1}, {runs_[1], 1}, {runs_[2], 1}})));
    addBelow(wrapLayout(makeRow({makeLabel("Layer", "field"), {layer_, 1}, {sentence_, 3}, clear_}, 10)));
    connect(panels_, &UsePanels::selected, panels_, &UsePanels::setSelection);
    connect(sentence_, &QLineEdit::returnPressed, this, [this] {
        Words all = sentences_;
        if (!requireWordIn(session_, all.emplace_back(sentence_->text().trimmed().toStdString()), word_)) return;
        sentence_->clear();
        Q_EMIT chosen({{"sentences", {{word_, all}}}});
    });
}

std::vector<Run> ContrastCard::chooseRuns(const Inquiry& inquiry, const Words& wanted) {
    std::vector<Run> shown;
    for (int way = 0; way < std::ssize(runs_); ++way) {
        std::vector<Run> fitting = session_.listedRuns();
        std::erase_if(fitting, [way](const Run& run) { return wayOf(run) != way; });
        std::vector<Option> options;
        options.reserve(fitting.size());
        for (const Run& run : fitting) options.push_back({run.id, qString(run.name)});
        runs_.at(way)->setVisible(!fitting.empty());
        if (fitting.empty()) continue;
        // The user's choice comes first, then the page's run, and then a starter, with BERT before GPT.
        shown.push_back(std::ranges::max(fitting, {}, [&](const Run& run) {
            return std::tuple(std::ranges::count(wanted, run.id), std::ranges::count(inquiry.runs, run.id, &Run::id),
                              run.isStarter(), !hasCapability(run, CausalLm::capability));
        }));
        showOptions(runs_.at(way), options, shown.back().id);
    }
    return shown;
}

void ContrastCard::showContrast(const Inquiry& inquiry, const std::string& word) {
    const Json choices = inquiry.choice("contrast", Json());
    word_ = word;
    sentences_ = valueOr(valueOr(choices, "sentences", Json()), word, Words());
    clear_->setVisible(!sentences_.empty());
    setTitle(qString("One word, three ways: " + inQuotes(word)));
    const std::vector<Run> runs = chooseRuns(inquiry, valueOr(choices, "runs", Words()));
    if (runs.empty()) return showMessage("No run has embeddings yet.");
    const int layer = std::max(-1, valueOr(choices, "layer", -1));
    ask<Contrast>(inquiry.requestAbout(runs, {word}, {{"sentence", sentences_}, {"layer", layer}}),
                  [this, layer](const Answer<Contrast>& contrast) { present(*contrast, layer); });
}

void ContrastCard::present(const Contrast& contrast, size_t layer) {
    const Words senses = contrast.senses();
    const size_t typed = std::ranges::count_if(contrast.uses, &WordUse::typed);
    UseData uses = itemsOf(contrast.uses, senses);
    Table sentences{{"", "Your sentence"}};
    for (size_t use = 0; use < typed; ++use) sentences.rows.push_back({typedLabel(use), contrast.uses[use].text()});
    size_t top = 0;
    for (const Contrast::View& view : contrast.views) {
        UseData::Panel& panel = uses.panels.emplace_back(UseData::Panel{
            qString(view.run.name + " · static"), "One vector for every use", std::vector<QPointF>(senses.size())});
        if (view.contextual) {
            const size_t own = view.layer(layer);
            top = std::max(top, view.maps.size() - 1);
            panel.title = qString(view.run.name + " · " + view.contextual->layerShapes[own].name);
            if (view.contextual->layerShapes[own].reach == Contextual::LayerShape::Reach::Token)
                panel.title +=
                    view.contextual->isOnePoint(own) ? ": one point for all" : ": one point for each position";
            panel.footer = meanCosinesText(view.contextual->meanCosines(own, senses));
            std::ranges::transform(view.maps[own].first, panel.points.begin(),
                                   [](Point point) { return QPointF(point.x, point.y); });
        } else {
            panel.remark = qString("Nearest words: " + join(view.neighbours, ", "));
        }
        if (typed < 2) continue;
        sentences.columns.push_back("To A, " + view.run.name);
        for (size_t use = 0; use < typed; ++use)
            sentences.rows[use].push_back(Cell::real(view.cosine(layer, 0, use), 2));
    }
    setCaption(qString(countOf(senses.size(), "use") + " by PCA, on one scale · the numbers are cosines, which compare "
                                                       "only within a model · point at a dot to read it"));
    panels_->setUses(std::move(uses));
    panels_->setSelection({}, -1);
    typed_->setVisible(typed > 0);
    typed_->setFixedHeight(theme().dp(29) * static_cast<int>(std::min<size_t>(typed, 3) + 1));
    typed_->setTable(std::move(sentences));
    figure_->table = [table = contrast.table(layer)] { return table; };
    const QSignalBlocker quiet(layer_);
    layer_->setMaximum(static_cast<int>(top));
    if (!layer_->isSliderDown()) layer_->setValue(static_cast<int>(std::min(layer, top)));
}

}  // namespace lexiscope
