#include "views/window/handout.h"

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>

#include "core/lessons/handouts.h"
#include "views/plots/equation_figure.h"
#include "views/theme/theme.h"
#include "views/window/step_panel.h"

namespace lexiscope {
namespace {

/// Returns the CSS that the HTML file and the PDF share, limited to what Qt's rich text supports.
QString handoutStyle() {
    const Theme& look = theme();
    return QString(
               "h1 { font-size: 26px; margin: 0 0 6px; } h2 { font-size: 17px; margin: 22px 0 4px; } p { margin: 6px "
               "0; }"
               ".equation { background-color: %1; text-align: center; } .small { color: %2; font-size: 10px; margin: "
               "2px 0; }"
               ".lead, .try { color: %2; } .holds { color: %3; } .fails { color: %4; } .unsure { color: %5; }")
        .arg(look.soft.name(), look.muted.name(), look.good.name(), look.danger.name(), look.warning.name());
}

QString escaped(const std::string& text) {
    return qString(text).toHtmlEscaped().replace('\n', "<br>");
}

QString paragraph(const char* kind, const std::string& text) {
    return text.empty() ? QString() : QString("<p class=\"%1\">%2</p>\n").arg(kind, escaped(text));
}

QString findingWords(const Finding& finding) {
    return QString("<p><b>Claim:</b> %1<br><b class=\"%2\">%3.</b> %4</p>\n")
        .arg(escaped(finding.claim.says), verdictRole(finding.verdict),
             escaped(capitalised(verdictName(finding.verdict))), escaped(finding.measured() + ' ' + finding.basis));
}

}  // namespace

Handout::Handout(const Lesson& lesson) : lesson_(lesson) {
    pdfBytes_.open(QIODevice::WriteOnly);
    pdf_.setResolution(96);
    pdf_.setPageSize(QPageSize(QPageSize::A4));
    pdf_.setPageMargins({20, 12, 20, 12}, QPageLayout::Millimeter);
    pdf_.setTitle(qString(lesson.title));
    pdf_.setCreator("Lexiscope " LEXISCOPE_VERSION);
    painter_.begin(&pdf_);
    html_ = QString(
                "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
                "content=\"width=device-width\">\n<title>%1</title>\n"
                "<style>body { font: 15px/1.5 Inter, system-ui, sans-serif; color: %2; max-width: 780px; margin: 32px "
                "auto; padding: 0 16px; }\n%3\n"
                ".equation { padding: 8px; border-radius: 8px; } .small { font-size: 12px; } figure { display: flex; "
                "align-items: flex-start; margin: 0; }"
                " .typeset { justify-content: center; } svg { min-width: 0; height: auto; }</style>\n")
                .arg(escaped(lesson.title), theme().text.name(), handoutStyle());
    const std::string own =
        lesson.ownCorpusName.empty() ? "" : fmt::format(" This copy was run on {}.", inQuotes(lesson.ownCorpusName));
    add({{"<h1>" + escaped(lesson.title) + "</h1>\n" + paragraph("lead", lesson.summary + own)}});
}

void Handout::addStep(size_t index, const Stage& stage, const std::optional<Finding>& finding,
                      const std::vector<std::string>& caption) {
    const LessonStep& step = lesson_.steps.at(index);
    std::vector<Block> blocks{
        {QString("<h2>%1. ").arg(index + 1) + escaped(step.title) + "</h2>\n" + paragraph("text", step.text)}};
    if (const TypesetEquation equation(TypesetEquation::withText(step.equation)); equation.isEmpty()) {
        blocks.front().words += paragraph("equation", step.equation);
    } else {
        constexpr double em = 20;
        const QSize size = equation.size(em).toSize() + QSize(16, 16);
        blocks.push_back({{},
                          {Plate(size, [=](QPainter& painter) { equation.paint(painter, QRectF({}, size), em); })},
                          escaped(step.equation)});
    }
    const auto afterEquation = std::ssize(blocks);
    QString below;
    for (const std::vector<Card*>& row : stage.cards()) {
        Block figures;
        for (const Card* card : row) {
            if (card->isVisible() && card->showsFigure()) figures.plates.push_back(card->plate());
            if (card->isVisible() && !card->showsFigure())
                below += paragraph("lead", card->message().trimmed().toStdString());
        }
        if (!figures.plates.empty()) blocks.push_back(std::move(figures));
    }
    for (const QString& typed : stage.texts()) below += paragraph("small", "Input: " + typed.toStdString());
    for (const std::string& line : caption) below += paragraph("small", line);
    const QString claimAndQuestion = (finding ? findingWords(*finding) : QString()) +
                                     paragraph("try", step.question.empty() ? "" : "Try: " + step.question);
    if (!claimAndQuestion.isEmpty()) blocks.insert(blocks.begin() + afterEquation, {claimAndQuestion});
    if (!below.isEmpty()) blocks.push_back({below});
    add(blocks);
}

double Handout::pack(const Block& block, double mostScale, bool paints) {
    if (block.plates.empty()) {
        QTextDocument document;
        document.documentLayout()->setPaintDevice(&pdf_);
        document.setDefaultFont(theme().font(12));
        document.setDocumentMargin(0);
        document.setDefaultStyleSheet(handoutStyle());
        document.setHtml(block.words);
        document.setTextWidth(pdf_.width());
        const double height = document.size().height();
        // Notes that are longer than a page go on over the next.
        for (double done = 0; paints && done < height; done += pdf_.height()) {
            if (done > 0) pdf_.newPage();
            painter_.setTransform(QTransform::fromTranslate(0, top_ - done));
            document.drawContents(&painter_, QRectF(0, done, pdf_.width(), pdf_.height()));
        }
        return height;
    }
    QSizeF whole(0, 0);
    for (const Plate& plate : block.plates)
        whole = {whole.width() + plate.size.width(), std::max<double>(whole.height(), plate.size.height())};
    const double scale = std::min(mostScale, pdf_.width() / whole.width());
    const double left = (pdf_.width() - scale * whole.width()) / 2;
    if (paints) painter_.setTransform(QTransform::fromTranslate(left, top_).scale(scale, scale));
    for (size_t i = 0; paints && i < block.plates.size(); ++i) {
        block.plates[i].paint(painter_);
        painter_.translate(block.plates[i].size.width(), 0);
    }
    return scale * whole.height();
}

void Handout::add(const std::vector<Block>& blocks) {
    constexpr double gap = 20;
    const auto makeRoom = [this](double height) {
        if (top_ == 0 || top_ + height <= pdf_.height()) return;
        pdf_.newPage();
        top_ = 0;
    };
    const auto heightAt = [&](double scale) {
        double height = 0;
        for (const Block& block : blocks) height += pack(block, scale, false);
        return height;
    };
    // A figure at the top of a page would seem to belong to the step below it. Figures shrink a little to share a page.
    constexpr double usualScale = 0.74, leastScale = 0.62;
    if (const double least = heightAt(leastScale); least <= pdf_.height()) makeRoom(least);
    double scale = usualScale;
    while (scale > leastScale && top_ + heightAt(scale) > pdf_.height()) scale = std::max(leastScale, scale - 0.02);
    for (const Block& block : blocks) {
        makeRoom(pack(block, scale, false));
        top_ = std::fmod(top_ + pack(block, scale, true), pdf_.height() + 1e-6);
        html_ += block.words;
        if (block.plates.empty()) continue;
        html_ += block.spoken.isEmpty() ? "<figure>\n"
                                        : "<figure class=\"typeset\" role=\"img\" aria-label=\"" +
                                              QString(block.spoken).replace("<br>", " ") + "\">\n";
        for (const Plate& plate : block.plates) {
            const QString svg = plate.svg();
            html_ += svg.mid(svg.indexOf("<svg"));
        }
        html_ += "</figure>\n";
    }
    top_ += gap;
}

void Handout::save(const Path& folder) {
    QString closing = lesson_.papers.empty() ? "" : "<h2>Papers</h2>\n";
    for (const std::string& paper : lesson_.papers) closing += paragraph("text", paper + '.');
    add({{closing + paragraph("small", "Figures and verdicts were computed by Lexiscope " LEXISCOPE_VERSION
                                       " from the runs that the captions name.")}});
    painter_.end();
    writeFile(handoutPath(lesson_, folder, ".pdf"), pdfBytes_.data().toStdString());
    writeFile(handoutPath(lesson_, folder, ".html"), (html_ + "</html>\n").toStdString());
}

}  // namespace lexiscope
