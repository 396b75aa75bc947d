#include "views/pages/layers/uses_card.h"

#include <fmt/ranges.h>

#include <QSizePolicy>
#include <algorithm>
#include <cmath>

#include "core/queries/layers/plain_senses.h"
#include "core/queries/words/scores.h"
#include "views/pages/layers/contrast_card.h"
#include "views/pages/layers/use_figures.h"
#include "views/pages/page.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr size_t nearestShown = 12;
constexpr std::string_view clusterPrefix = "clusters:";

}  // namespace

UsesCard::UsesCard(Session& session, FigureRow* row)
    : QueryCard("One word, many meanings", row), session_(session), row_(row) {
    row->add(panels_, 3);
    row->add(nearest_, 2);
    nearest_->wrapRows();
    panels_->setAccessibleName("Uses");
    nearest_->setAccessibleName("Nearest uses");
    nearest_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (QComboBox* combo : {colour_, layer_}) combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    sentence_->setMinimumWidth(200);
    sense_->setMinimumWidth(200);
    layer_->setToolTip("The layer for clusters and nearest uses");
    addBelow(wrapLayout(makeFlow({colour_, layer_, {sentence_, 3}, {sense_, 2}, clear_})));
    connect(panels_, &UsePanels::selected, this, [this](const std::set<int>& uses, int use) {
        Q_EMIT chosen({{"use", use}, {"selected", uses}});
    });
    connect(nearest_, &TableFigure::picked, this, [this](int line) {
        Q_EMIT chosen({{"use", listed_.at(line)}, {"selected", nullptr}});
    });
    connect(sentence_, &QLineEdit::returnPressed, this, &UsesCard::addSentence);
    connect(sense_, &QLineEdit::returnPressed, this, &UsesCard::nameSelection);
    connect(clear_, &QPushButton::clicked, this, [this] {
        Q_EMIT chosen(
            {{"sentences", {{word_, nullptr}}}, {"senses", {{word_, nullptr}}}, {"use", 0}, {"selected", nullptr}});
    });
}

void UsesCard::resizeEvent(QResizeEvent* /*event*/) {
    // In large type the maps need all the width.
    const bool wide = width() > theme().dp(800);
    row_->setDirection(wide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    for (QWidget* extra : std::initializer_list<QWidget*>{nearest_, sense_})
        extra->setVisible(wide || height() > theme().dp(560));
}

std::string UsesCard::colouring() const {
    return valueOr<std::string>(choices_, "colour", plainSenses);
}

size_t UsesCard::clusterCount() const {
    const std::string value = colouring();
    return value.starts_with(clusterPrefix)
               ? std::clamp<int64_t>(parseNumber<int64_t>(value.substr(clusterPrefix.size())).value_or(2), 2, 7)
               : 0;
}

Words UsesCard::sentences() const {
    return valueOr(valueOr(choices_, "sentences", Json()), word_, Words());
}

size_t UsesCard::layer() const {
    return std::min(valueOr<size_t>(choices_, "layer", SIZE_MAX), drawing_->maps.size() - 1);
}

int UsesCard::current() const {
    return std::clamp(valueOr(choices_, "use", 0), 0, static_cast<int>(drawing_->found.uses.size()) - 1);
}

std::set<int> UsesCard::selection() const {
    std::set<int> uses = valueOr(choices_, "selected", std::set<int>());
    std::erase_if(uses, [this](int use) { return use < 0 || use >= std::ssize(drawing_->found.uses); });
    return uses.empty() ? std::set{current()} : uses;
}

Words UsesCard::namedSenses() const {
    const Json names = valueOr(valueOr(choices_, "senses", Json()), word_, Json());
    Words senses;
    for (const WordUse& use : drawing_->found.uses) senses.push_back(valueOr<std::string>(names, use.text(), ""));
    return senses;
}

void UsesCard::showUses(const Inquiry& inquiry, const std::string& word) {
    const Run& run = inquiry.runs.front();
    word_ = word;
    choices_ = inquiry.choice("uses", Json());
    setTitle(qString("One word, many meanings: " + inQuotes(word)));
    std::vector<Option> colourings = wordTaskOptions(session_);
    colourings.insert(colourings.begin(), {plainSenses, "Senses in plain words"});
    for (const int count : {2, 3, 4})
        colourings.push_back({fmt::format("{}{}", clusterPrefix, count), QString("%1 clusters").arg(count)});
    remark_ = run.corpora.empty() ? ""
              : run.status == Status::Finished
                  ? fmt::format(" · a small model, trained for {}", formatSeconds(run.summary.seconds))
                  : " · an early snapshot of an unfinished run";
    showOptions(colour_, colourings, colouring());
    clear_->setVisible(!sentences().empty() || valueOr(choices_, "senses", Json()).contains(word_));
    Json given{{"sentence", sentences()}, {"clusters", clusterCount()}, {"k", nearestShown}, {"all-layers", true}};
    if (clusterCount() == 0 && colouring() != Uses::usualLabels) given["labels"] = colouring();
    ask<Uses>(
        inquiry.request({word}, given),
        [this](const Answer<Uses>& found) {
            drawing_ = found;
            present();
        },
        choices_);
}

void UsesCard::present() {
    const WordUses& found = drawing_->found;
    const size_t top = found.layerShapes.size() - 1;
    const Words named = namedSenses();
    const bool clustered = clusterCount() > 0;
    Words senses = drawing_->senses(layer(), clusterCount());
    for (size_t use = 0; use < senses.size(); ++use) {
        if (!named[use].empty()) senses[use] = named[use];
    }
    UseData uses = itemsOf(found.uses, senses);
    Table table{{"Layer", "Sense", "X", "Y", "Sentence"}};
    for (const size_t each : std::set<size_t>{0, layer() % top > 0 ? layer() : (top + 1) / 2, top}) {
        const auto& [points, share] = drawing_->maps[each];
        const std::string& name = found.layerShapes[each].name;
        UseData::Panel& panel = uses.panels.emplace_back(
            UseData::Panel{qString(found.isOnePoint(each) ? name + ": one point for all"
                                   : found.layerShapes[each].reach == Contextual::LayerShape::Reach::Token
                                       ? name + ": only position and spelling"
                                       : fmt::format("{} · keeps {:.0f}% of neighbours", name, 100 * share)),
                           meanCosinesText(found.meanCosines(each, senses), clustered)});
        for (size_t use = 0; use < points.size(); ++use) {
            panel.points.emplace_back(points[use].x, points[use].y);
            table.rows.push_back({name, senses[use], Cell::real(points[use].x, 4), Cell::real(points[use].y, 4),
                                  found.uses[use].text()});
        }
    }
    row_->table = [table] { return table; };
    setCaption(
        qString(fmt::format("{} by PCA, on one scale · the numbers are mean cosines{}", countOf(senses.size(), "use"),
                            !clustered ? remark_ : " · clustering finds groups even where there are none")));
    panels_->setUses(std::move(uses));
    panels_->setSelection(selection(), current());
    std::vector<Option> layers;
    for (size_t each = 0; each <= top; ++each)
        layers.push_back({std::to_string(each), qString(found.layerShapes[each].name)});
    showOptions(layer_, layers, std::to_string(layer()));
    sense_->setPlaceholderText(qString("Name the sense of " + countOf(selection().size(), "use")));
    showNearest(named);
}

void UsesCard::showNearest(const Words& named) {
    std::map<std::string, std::vector<size_t>> usesOf;
    for (size_t use = 0; const std::string& sense : named) usesOf[sense].push_back(++use);
    usesOf.erase("");
    Json displayed{{"layer", layer()}, {"near", current() + 1}};
    for (const auto& [sense, uses] : usesOf)
        displayed["sense"].push_back(fmt::format("{}={}", sense, fmt::join(uses, ",")));
    setDisplayed(displayed);
    const WordUses& found = drawing_->found;
    listed_ = {static_cast<size_t>(current())};
    const auto textOf = [&](size_t use) {
        return (found.uses[use].typed ? typedLabel(use) + ": " : "") + found.uses[use].text(7);
    };
    Table table{{"Nearest in " + found.layerShapes[layer()].name, "Cosine"},
                {{textOf(current()), Cell::figure("chosen")}}};
    // The user's own sentences are listed first, however far they are.
    std::vector<WordUses::Neighbour> nearest = found.nearest(layer(), current(), SIZE_MAX);
    std::ranges::stable_partition(nearest, [&](WordUses::Neighbour each) { return found.uses[each.use].typed; });
    for (const auto [use, cosine] : std::span(nearest).first(std::min(nearestShown, nearest.size()))) {
        listed_.push_back(use);
        table.rows.push_back({textOf(use), Cell::real(cosine, 2)});
    }
    nearest_->setTable(std::move(table));
}

void UsesCard::addSentence() {
    const QString typed = sentence_->text().trimmed();
    if (!requireWordIn(session_, typed.toStdString(), word_)) return;
    Words all = sentences();
    all.insert(all.begin(), typed.toStdString());
    sentence_->clear();
    Q_EMIT chosen({{"sentences", {{word_, all}}}, {"use", 0}, {"selected", nullptr}});
}

void UsesCard::nameSelection() {
    if (!drawing_) return;
    const std::string name = sense_->text().trimmed().toStdString();
    Json names = Json::object();
    for (const int use : selection()) names[drawing_->found.uses[use].text()] = name.empty() ? Json() : Json(name);
    sense_->clear();
    Q_EMIT chosen({{"senses", {{word_, names}}}, {"selected", nullptr}});
}

}  // namespace lexiscope
