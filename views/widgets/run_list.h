#pragma once

#include <QContextMenuEvent>
#include <QKeyEvent>
#include <QListWidget>

#include "core/store/run_groups.h"
#include "views/plots/curve_plot.h"
#include "views/plots/heat_map.h"

namespace lexiscope {

/// Runs with their colours and progress, in groups that fold. The page's chosen runs are highlighted, and stay in view.
class RunList : public QListWidget {
    Q_OBJECT

public:
    struct Contents {
        std::vector<Run> runs;
        std::vector<std::string> chosen;
        RunFlags flags;
        std::map<std::string, std::string> tasks;  ///< The name of the task of each run that has one, by the run's id.
    };

    RunList();

    void setContents(Contents contents);
    /// Lists only the runs that match, with all groups unfolded.
    void setSearch(const std::string& search);
    /// Picks the run that the search names, or else the first that it finds, unless that is chosen already.
    void pickBestMatch();

Q_SIGNALS:
    /// Emitted on a click, Space or Enter.
    void picked(const std::string& id);
    void onlyWanted(const std::vector<std::string>& ids);
    void flagged(const std::vector<std::string>& ids, lexiscope::RunFlags::Flag flag, bool on);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Delegate;

    struct Row {
        size_t group;
        std::optional<size_t> run;  ///< Empty for the group's heading.
        QString label;
    };

    bool isChosen(size_t run) const { return std::ranges::count(contents_.chosen, contents_.runs[run].id) > 0; }
    bool isFolded(size_t group) const;
    void listRows();
    void revealChosen();
    void activate(int row);
    void showMenu(int row, QPoint where);

    Contents contents_;
    std::string search_;
    std::vector<RunGroup> groups_;
    std::vector<Row> rows_;
    std::map<std::string, bool> folded_;  ///< The user's own choices, by the group's key.
};

}  // namespace lexiscope
