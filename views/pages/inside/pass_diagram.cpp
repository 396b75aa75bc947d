#include "views/pages/inside/pass_diagram.h"

#include <QKeyEvent>
#include <QPainter>

#include "views/pages/panel.h"
#include "views/plots/heat_map.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// Shows a step's first columns. A few activations are far larger than the rest, so the scale follows the mean size.
QImage thumbnailOf(const PassStep& step, size_t head) {
    const size_t rows = step.rows() / step.heads;
    HeatData heat{QStringList(static_cast<qsizetype>(rows))};
    for (size_t row = 0; row < rows; ++row)
        std::ranges::copy(
            step.row(std::min(head, step.heads - 1) * rows + row)
                .first(step.kind == PassStep::Kind::AttentionWeights ? rows : std::min<size_t>(step.columns, 24)),
            std::back_inserter(heat.values));
    double sum = 0;
    for (const float value : heat.values) sum += std::abs(value);
    heat.high = sum > 0 ? 3 * sum / static_cast<double>(heat.values.size()) : 1;
    heat.high = std::exp2(std::round(std::log2(heat.high)));
    heat.low = -heat.high;
    return heat.image();
}

/// Returns the usual abbreviation of a step's title, or an empty string if there is none.
QString shortTitleOf(const PassStep& step) {
    static const QHash<QString, QString> titles{
        {"ln1", "Norm"},        {"ln2", "Norm"},    {"q", "Q"},          {"k", "K"},         {"v", "V"},
        {"q_norm", "Norm"},     {"k_norm", "Norm"}, {"rot_q", "RoPE"},   {"rot_k", "RoPE"},  {"resid_pre", "Stream"},
        {"pattern", "Weights"}, {"z", "Heads"},     {"attn_out", "Out"}, {"mlp_out", "Out"}, {"mlp_up", "Up"},
        {"mlp_gated", "×"}};
    return step.title == "MLP gate" ? "Gate" : titles.value(qString(step.name));
}

}  // namespace

PassDiagram::PassDiagram() {
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    setAccessibleName("Diagram of the forward pass");
}

void PassDiagram::setStages(const ForwardPass& pass, size_t stage) {
    stages_.nodes.clear();
    stages_.current = stage;
    firsts_.clear();
    for (size_t i = 0; i < pass.steps.size(); ++i) {
        const PassStep& step = pass.steps[i];
        if (step.stage == firsts_.size()) {
            firsts_.push_back(i);
            const ForwardPass::Stage& own = pass.stages[step.stage];
            // In a long row of blocks, all but the first are known by their numbers alone.
            const bool numbered = own.title.starts_with("Block") && own.layer > 1;
            stages_.nodes.push_back(
                {qString(own.title), {}, numbered ? QString::number(own.layer) : qString(own.title)});
        }
        std::vector<size_t>& inputs = stages_.nodes.back().inputs;
        for (const size_t input : step.inputs) {
            if (const size_t from = pass.steps[input].stage; from != step.stage && inputs.empty())
                inputs.push_back(from);
        }
    }
    firsts_.push_back(pass.steps.size());
}

void PassDiagram::setSteps(const ForwardPass& pass, size_t stage, size_t head) {
    const size_t first = firsts_[stage];
    const PassStep& opening = pass.steps[first];
    const bool isBlock = opening.name == "resid_pre";
    const bool isCrowded = firsts_[stage + 1] - first > 15;
    steps_.nodes.clear();
    sources_ = isBlock ? std::vector<size_t>() : opening.inputs;
    if (!sources_.empty()) steps_.nodes.push_back({opening.recurrentInput ? "Input" : "Last hidden state"});
    if (opening.recurrentInput) {
        sources_.push_back(*opening.recurrentInput);
        steps_.nodes.push_back({"Previous state"});
    }
    for (const PassStep& step : std::span(pass.steps).subspan(first, firsts_[stage + 1] - first)) {
        const bool readsInput = !step.inputs.empty() && step.inputs.front() < first;
        const bool adds = step.kind == PassStep::Kind::Sum && step.inputs.size() > 1;
        // An arrow from the input to ELMo's residual sum would cross every other box, so its title says what it adds.
        FlowGraph::Node node{.title = adds && readsInput ? "Plus the input" : qString(step.title),
                             .shortTitle = isCrowded ? shortTitleOf(step) : QString(),
                             .detail = step_ ? QString() : qString(shapeText(step)),
                             .thumbnail = step.byOutput || step_ ? QImage() : thumbnailOf(step, head),
                             .adds = adds && !readsInput,
                             .loops = step.kind == PassStep::Kind::Cell};
        for (size_t source = 0; readsInput && !adds && source < sources_.size(); ++source)
            node.inputs.push_back(source);
        for (const size_t input : step.inputs) {
            if (input >= first) node.inputs.push_back(nodeOf(input));
        }
        steps_.nodes.push_back(std::move(node));
    }
    if (!isBlock) return;
    // In a block, each step of the residual stream has the one before it as its first input.
    steps_.nodes.front().onStream = true;
    for (size_t node = steps_.nodes.size() - 1; node > 0; node = steps_.nodes[node].inputs.front())
        steps_.nodes[node].onStream = true;
}

void PassDiagram::setPass(const PassTrace& trace, size_t stage, std::optional<size_t> step, size_t head) {
    const ForwardPass& pass = trace.pass;
    setStages(pass, stage);
    step_ = step;
    setSteps(pass, stage, head);
    steps_.current = step ? std::optional(nodeOf(*step)) : std::nullopt;
    tokens_ = visibleTokens(pass.encoding.each(&Encoding::Token::name));
    position_ = static_cast<int>(pass.position);
    predictions_.clear();
    for (const WordId output :
         pass.steps.back().byOutput ? trace.leadersOf(pass.steps.size() - 1, 5) : std::vector<WordId>())
        predictions_.emplace_back(visibleToken(trace.outputName(output)), pass.steps.back().values[output]);
    setAccessibleDescription(qString(pass.stages[stage].title + (step ? ", " + pass.steps[*step].title : "")));
    updateGeometry();
    update();
}

double PassDiagram::stageRowHeight() const {
    return (theme().lineHeight(12) + theme().dp(10)) * stages_.depth();
}

QSize PassDiagram::minimumSizeHint() const {
    const double steps = (theme().lineHeight(12) + theme().dp(7)) * std::max(4, steps_.depth());
    return {theme().dp(640), qRound(stageRowHeight() + theme().dp(18) + steps)};
}

double PassDiagram::paintTokens(QPainter& painter, const QRectF& band) const {
    const Theme& look = theme();
    const double line = look.lineHeight(12);
    const int count = std::clamp(static_cast<int>(band.height() / line), 1, static_cast<int>(tokens_.size()));
    const int first = std::clamp(position_ - count + 2, 0, static_cast<int>(tokens_.size()) - count);
    QStringList shown = tokens_.mid(count > 2 ? first : position_, count);
    if (count > 2 && first > 0) shown.front() = QString("(%1 more)").arg(first + 1);
    if (count > 2 && first + count < tokens_.size())
        shown.back() = QString("(%1 more)").arg(tokens_.size() - first - count + 1);
    double width = 0;
    for (const QString& token : shown) width = std::max(width, look.textWidth(token, 12, QFont::DemiBold));
    width = std::min<double>(width + 2, look.dp(90));
    for (int i = 0; i < count; ++i) {
        const bool predicts = count <= 2 ? i == 0 : first + i == position_;
        drawLine(painter, {band.left(), band.center().y() + (i - count / 2.0) * line, width, line}, shown.value(i),
                 look.font(12, predicts ? QFont::DemiBold : QFont::Normal), predicts ? look.accent : look.text,
                 Qt::AlignRight);
    }
    return width + look.dp(6);
}

double PassDiagram::paintPredictions(QPainter& painter, const QRectF& band) const {
    if (predictions_.empty()) return 0;
    const Theme& look = theme();
    const double line = look.lineHeight(12) + look.dp(4);
    const auto shown =
        std::span(predictions_)
            .first(std::clamp<size_t>(static_cast<size_t>(band.height() / line), 1, predictions_.size()));
    double names = 0;
    for (const auto& each : shown) names = std::max(names, look.textWidth(each.first, 12));
    const double numbers = look.textWidth("100.0%", 12) + look.dp(8);
    const double width = std::min<double>(names, look.dp(90)) + numbers + look.dp(8);
    QRectF row(band.right() - width, band.center().y() - line * static_cast<double>(shown.size()) / 2, width, line);
    for (const auto& [name, probability] : shown) {
        painter.fillRect(QRectF(row.left(), row.top() + 1, width * probability / shown.front().second, line - 2),
                         look.tint(look.accent));
        drawLine(painter, row.adjusted(look.dp(4), 0, -numbers, 0), name, look.font(12), look.text);
        drawLine(painter, row.adjusted(width - numbers, 0, -look.dp(4), 0), qString(formatPercent(probability)),
                 look.font(12), look.text, Qt::AlignRight);
        row.translate(0, line);
    }
    return width + look.dp(4);
}

void PassDiagram::paintFigure(QPainter& painter, QSize size) {
    if (stages_.nodes.empty()) return;
    const Theme& look = theme();
    const QRectF band(0, 1, size.width(), step_ ? stageRowHeight() : std::max(stageRowHeight(), 0.3 * size.height()));
    const double left = paintTokens(painter, band);
    const double right = band.right() - paintPredictions(painter, band);
    const double arrow = look.dp(16);
    stages_.paint(painter, QRectF(QPointF(left + arrow, band.top()), QPointF(right - arrow, band.bottom())),
                  step_ ? look.lineHeight(12) + look.dp(6) : look.dp(44));
    const QRectF first = stages_.boxOf(0);
    const QRectF last = stages_.boxOf(stages_.nodes.size() - 1);
    drawFlowArrow(painter, {left, band.center().y()}, {first.left(), first.center().y()}, arrow);
    if (!predictions_.empty())
        drawFlowArrow(painter, {last.right(), last.center().y()}, {right, band.center().y()}, arrow);

    // The open stage is enlarged in a panel that hangs from it.
    const QRectF open = stages_.boxOf(stages_.current.value());
    const QRectF panel(0, band.bottom() + look.dp(6), size.width(), size.height() - band.bottom() - look.dp(6));
    painter.setPen(Qt::NoPen);
    painter.setBrush(look.tint(look.accent, 0.07));
    painter.drawRoundedRect(panel, 8, 8);
    const double top =
        stages_.depth() > 1 ? std::max(open.bottom(), band.center().y() + look.dp(step_ ? 24 : 48)) : open.bottom() + 1;
    painter.drawPolygon(QPolygonF{{open.left(), top},
                                  {open.right(), top},
                                  {open.right() + arrow, panel.top()},
                                  {open.left() - arrow, panel.top()}});
    const double margin = look.dp(step_ ? 5 : 12);
    steps_.paint(painter, panel.adjusted(look.dp(10), margin, -look.dp(10), -margin),
                 step_ ? 2 * look.lineHeight(12) + look.dp(8) : look.dp(104));
}

void PassDiagram::pickStage(size_t stage) {
    step_ ? Q_EMIT stepPicked(firsts_[stage]) : Q_EMIT stagePicked(stage);
}

void PassDiagram::stepBy(int by) {
    if (firsts_.empty()) return;
    const auto count = static_cast<int>(firsts_.back());
    const int next = step_ ? static_cast<int>(*step_) + by : by > 0 ? 0 : count - 1;
    next >= 0 && next < count ? Q_EMIT stepPicked(next) : Q_EMIT stagePicked(stages_.current.value());
}

void PassDiagram::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto node = steps_.nodeAt(event->position()))
        return Q_EMIT stepPicked(*node < sources_.size() ? sources_[*node]
                                                         : firsts_[stages_.current.value()] + *node - sources_.size());
    if (const auto stage = stages_.nodeAt(event->position())) pickStage(*stage);
}

void PassDiagram::keyPressEvent(QKeyEvent* event) {
    const QPoint move = arrowStep(*event);
    if (!stages_.current || (move.isNull() && event->key() != Qt::Key_Home)) return PaintedFigure::keyPressEvent(event);
    if (move.x() != 0) return stepBy(move.x());
    if (move.isNull()) return Q_EMIT stagePicked(*stages_.current);
    pickStage(std::clamp(static_cast<int>(*stages_.current) + move.y(), 0, static_cast<int>(stages_.nodes.size()) - 1));
}

}  // namespace lexiscope
